// Input: a request's target. Its normal form is what a plain reading of the rules gives, and no
// backend, however it reads the path that it is sent, finds a ".." segment there.
#include <algorithm>

#include "compiler/controllers/nginx/semantics.h"
#include "fuzz/harness/target.h"
#include "runtime/model/request_path.h"

namespace minke::fuzz {
namespace {

enum class Decode { kAll, kAllButSlashAndPercent };

std::optional<std::string> decoded(std::string_view path, Decode which) {
  std::string out;
  for (size_t i = 0; i < path.size(); ++i) {
    if (path[i] != '%') {
      out += path[i];
      continue;
    }
    const auto byte = parse_integer<uint8_t>(path.substr(i + 1, 2), 16);
    if (!byte || i + 2 >= path.size()) return std::nullopt;
    const bool kept = which == Decode::kAllButSlashAndPercent && (*byte == '/' || *byte == '%');
    out += kept ? fmt::format("%{:02X}", *byte) : std::string(1, static_cast<char>(*byte));
    i += 2;
  }
  return out;
}

// As the most lenient of backends reads it.
bool climbs(std::string_view path) {
  std::string text = decoded(path, Decode::kAll).value();
  std::ranges::replace_if(text, [](char c) { return c == '\\' || c == ';'; }, '/');
  return std::ranges::count(split(text, '/'), "..") > 0;
}

std::optional<std::string> plain_normal_form(std::string_view target) {
  if (!target.starts_with('/') || target.contains('#')) return std::nullopt;
  const auto path = decoded(target.substr(0, target.find('?')), Decode::kAllButSlashAndPercent);
  if (!path || path->contains('\0')) return std::nullopt;
  const std::vector<std::string_view> segments = split(*path, '/');
  const auto is_name = [](std::string_view s) { return !s.empty() && s != "." && s != ".."; };
  std::vector<std::string> kept;
  for (const std::string_view segment : segments) {
    if (is_name(segment) && climbs(segment)) return std::nullopt;
    if (is_name(segment)) kept.emplace_back(segment);
    if (segment == ".." && !kept.empty()) kept.pop_back();
  }
  if (!is_name(segments.back())) kept.emplace_back();
  return "/" + join(kept, "/");
}

void check_respelling(const std::string& spelling, std::string_view normal) {
  RequestPath again;
  require(again.assign(spelling) == PathFault::kNone && again.normal() == normal,
          "another spelling has the same normal form", spelling);
}

void check_stripping(const RequestPath& path) {
  for (size_t strip = 0; strip <= std::min<size_t>(path.normal().size(), 24); ++strip) {
    std::string sent;
    if (!replace_prefix(path.normal(), path.spelt(), strip, "/base", sent)) continue;
    require(sent == "/base" || sent.starts_with("/base/"), "the prefix stays a whole segment",
            sent);
    require(decoded(sent, Decode::kAll).has_value(), "stripping splits no escape", sent);
    require(!climbs(sent), "no backend is led out of the route", sent);
  }
}

void check_nginx(std::string_view target, const RequestPath& path,
                 const Result<ReadTarget>& theirs) {
  if (!theirs || path.normal().contains('%') || to_lower(target).contains("%2f")) return;
  require(theirs->normal_path == path.normal(), "the profiles agree where no %2F or %25 is written",
          theirs->normal_path);
}

}  // namespace

void check_input(std::string_view input) {
  RequestPath path;
  path.assign("/a/longer/../request/that%20came/before?it");  // The gateway reuses the object.
  const auto expected = plain_normal_form(input);
  require((path.assign(input) == PathFault::kNone) == expected.has_value(),
          "the rules refuse the same targets");
  const Result<ReadTarget> under_nginx = nginx::kSemantics.read_target(input);
  if (!expected) return;
  require(path.normal() == *expected, "the rules give the same normal form", path.normal());
  require(std::string_view(path.normal().data()) == *expected, "a NUL ends the normal form");
  check_respelling(std::string(path.spelt()), *expected);
  check_respelling(encode_path(*expected), *expected);
  check_stripping(path);
  check_nginx(input, path, under_nginx);
}

}  // namespace minke::fuzz
