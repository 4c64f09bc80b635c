#include "runtime/model/sendable.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/model/enums.h"

namespace minke {
namespace {

class ActionChecker {
 public:
  void operator()(const Forward& forward) {
    require(!forward.shares.empty(), "no backend");
    check(forward.edits);
    uint64_t total = 0;
    for (const Share& share : forward.shares) {
      total += share.weight;
      require(share.weight > 0 && total <= UINT32_MAX, "a weight out of range");
      if (const auto* respond = std::get_if<Respond>(&share.to)) (*this)(*respond);
      check(share.edits);
    }
  }

  void operator()(const Redirect& redirect) {
    require(redirect.status >= 301 && redirect.status <= 308, "a redirect with another status");
    require(is_absolute(redirect.location), "a Location that is no absolute URL");
    check(redirect.path);
    check(redirect.response);
    check(redirect.extras);
  }

  void operator()(const Respond& respond) {
    require(respond.status >= 400 && respond.status <= 599 && respond.response == HeaderEdits() &&
                !respond.means_no_route,
            "an answer of its own");
  }

  void operator()(const Unknown& /*unknown*/) { require(false, "an outcome that is not known"); }

  std::string_view fault;

 private:
  using Part = Template::Part;

  void require(bool holds, std::string_view otherwise) {
    if (!holds && fault.empty()) fault = otherwise;
  }

  // A host comes before the path, so a path such as //evil.test cannot pass for one.
  static bool is_absolute(const Template& url) {
    const auto is_plain = [](const Template::Piece& piece) {
      return piece.part == Part::kText ? is_visible(piece.text)
                                       : piece.part == Part::kHost || piece.part == Part::kPath ||
                                             piece.part == Part::kQuery;
    };
    if (url.empty() || url.pieces[0].part != Part::kText ||
        !std::ranges::all_of(url.pieces, is_plain))
      return false;
    std::string_view start = url.pieces[0].text;
    if (!start.starts_with("http://") && !start.starts_with("https://")) return false;
    start.remove_prefix(start.find('/') + 2);
    return start.empty() ? url.pieces.size() > 1 && url.pieces[1].part == Part::kHost
                         : is_alnum(start[0]);
  }

  void check(const Edits& edits) {
    const auto& host = edits.host.pieces;
    require(host.empty() ||
                (host.size() == 1 && host[0].part == Part::kText && is_visible(host[0].text)),
            "a Host that cannot be sent");
    check(edits.path);
    check(edits.request);
    check(edits.response);
    check(edits.extras);
  }

  void check(const PathEdit& edit) {
    constexpr std::string_view kFault = "a path that cannot be sent";
    const auto is_path = [](std::string_view path) {
      return path.starts_with('/') && is_visible(path);
    };
    if (const auto* whole = std::get_if<ReplacePath>(&edit)) require(is_path(whole->path), kFault);
    if (const auto* start = std::get_if<ReplacePrefix>(&edit))
      require(start->prefix.empty() || is_path(start->prefix), kFault);
    require(!std::holds_alternative<BuildPath>(edit), "a path that is made from a regex's groups");
  }

  void check(const HeaderEdits& edits) {
    for (const auto& [name, edit] : edits.edits()) {
      require(!is_reserved_header(name), "an edit of a header that belongs to the connection");
      require(is_header_name(name) && std::ranges::all_of(edit.added, is_header_value),
              "a header that cannot be sent");
    }
  }

  void check(const Extras& extras) {
    for (const Mirror& mirror : extras.mirrors)
      require(mirror.numerator > 0 && mirror.numerator <= mirror.denominator,
              "a mirror's share out of range");
    if (!extras.cors) return;
    for (const auto* names : {&extras.cors->methods, &extras.cors->headers, &extras.cors->exposed})
      require(std::ranges::all_of(*names, is_header_name), "a header that cannot be sent");
  }
};

}  // namespace

bool is_reserved_header(std::string_view name) {
  constexpr auto kNames =
      enum_names("connection", "content-length", "expect", "host", "http2-settings", "keep-alive",
                 "proxy-connection", "te", "trailer", "transfer-encoding", "upgrade");
  return std::ranges::count(kNames, name) > 0;
}

bool is_visible(std::string_view text) {
  return std::ranges::all_of(text, [](uint8_t byte) { return byte > ' ' && byte < 0x7F; });
}

bool is_file_name(std::string_view name) {
  return is_visible(name) && !name.contains('/') && !name.starts_with('.');
}

bool is_header_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_alnum(c) || std::string_view("!#$%&'*+-.^_`|~").contains(c);
  });
}

bool is_header_value(std::string_view text) {
  return trim(text) == text && std::ranges::all_of(text, [](uint8_t byte) {
           return byte == '\t' || (byte >= ' ' && byte != 0x7F);
         });
}

std::string_view why_unsendable(const Action& action) {
  ActionChecker checker;
  std::visit(checker, action);
  return checker.fault;
}

}  // namespace minke
