#include "runtime/model/apply.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/model/request_path.h"

namespace minke {
namespace {

using Part = Template::Part;

// Escapes what a path cannot hold, and the percent sign, since `text` is already decoded.
void append_escaped(std::string_view text, std::string& out) {
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (byte <= ' ' || byte >= 0x7F || std::string_view("\"#%<>?\\^`{|}").contains(c)) {
      fmt::format_to(std::back_inserter(out), "%{:02X}", byte);
    } else {
      out += c;
    }
  }
}

std::string_view query_text(const MatchedRequest& request) {
  return request.query.substr(request.query.empty() ? 0 : 1);
}

// Gives the parts of a piece to `append`, so that a caller can escape them.
void expand_piece(const Template::Piece& piece, const MatchedRequest& request, auto append) {
  switch (piece.part) {
    case Part::kText:
      return append(piece.text);
    case Part::kScheme:
      return append(request.https ? "https" : "http");
    case Part::kHost:
      return append(request.host);
    case Part::kAuthority:
      return append(request.authority);
    case Part::kPath:
      return append(request.spelt_path);
    case Part::kNormalPath:
    case Part::kEscapedPath:
      return append(request.normal_path);
    case Part::kQuery:
      return append(request.query);
    case Part::kQueryText:
      return append(query_text(request));
    case Part::kQueryMark:
      return append(query_text(request).empty() ? "" : "?");
    case Part::kGroup:
      return append(piece.group <= request.groups.size() ? request.groups[piece.group - 1] : "");
    case Part::kTrimmedTarget:
      break;
  }
  std::string_view path = request.spelt_path, query = request.query;
  std::string_view& last = query.empty() ? path : query;
  if (last.ends_with('/')) last.remove_suffix(1);
  append(path);
  append(query);
}

void expand(const Template& text, const MatchedRequest& request, bool escapes, std::string& out) {
  for (const Template::Piece& piece : text.pieces) {
    expand_piece(piece, request, [&](std::string_view part) {
      if (escapes || piece.part == Part::kEscapedPath) return append_escaped(part, out);
      out += part;
    });
  }
}

void append_query(const BuildPath& build, const MatchedRequest& request, std::string& out) {
  if (build.query) expand(*build.query, request, false, out += '?');
  if (build.keeps_query && !query_text(request).empty())
    (out += build.query ? '&' : '?') += query_text(request);
}

bool refuse(uint16_t status, std::string_view reason, Applied& out) {
  out.status = status;
  out.reason = reason;
  return false;
}

// Appends the new path to the target. False if the request is refused instead.
bool edit_path(const PathEdit& edit, const MatchedRequest& request, Applied& out) {
  if (std::holds_alternative<KeepPath>(edit)) {
    out.target += request.spelt_path;
  } else if (const auto* whole = std::get_if<ReplacePath>(&edit)) {
    out.target += whole->path;
  } else if (const auto* build = std::get_if<BuildPath>(&edit)) {
    expand(build->path, request, true, out.target);
    if (out.target.empty()) return refuse(500, build->when_empty, out);
  } else {
    const auto& [strips, prefix] = std::get<ReplacePrefix>(edit);
    if (!replace_prefix(request.normal_path, request.spelt_path, strips ? request.matched : 0,
                        prefix, out.target)) {
      return refuse(400, "stripping the path would leave a .. segment", out);
    }
  }
  return true;
}

void respond(const Respond& action, Applied& out) { refuse(action.status, action.reason, out); }

void forward(const Forward& action, const Share& share, const MatchedRequest& request,
             Applied& out) {
  if (const auto* answer = std::get_if<Respond>(&share.to)) return respond(*answer, out);
  const PathEdit& edit =
      (std::holds_alternative<KeepPath>(share.edits.path) ? action.edits : share.edits).path;
  if (!edit_path(edit, request, out)) return;
  if (const auto* build = std::get_if<BuildPath>(&edit)) {
    append_query(*build, request, out.target);
  } else {
    out.target += request.query;
  }
  expand((share.edits.host.empty() ? action.edits : share.edits).host, request, false, out.host);
  out.backend = std::get<BackendId>(share.to);
}

void redirect(const Redirect& action, MatchedRequest request, Applied& out) {
  if (!edit_path(action.path, request, out)) return;
  if (const auto* build = std::get_if<BuildPath>(&action.path)) {
    append_query(*build, request, out.location = out.target);
  } else {
    request.spelt_path = out.target;
    expand(action.location, request, false, out.location);
  }
  out.status = action.status;
  out.reason = action.reason;
}

bool strips(const PathEdit& edit) {
  const auto* replace = std::get_if<ReplacePrefix>(&edit);
  return replace != nullptr && replace->strips_match;
}

}  // namespace

void apply(const Action& action, size_t share, const MatchedRequest& request, Applied& out) {
  out.backend.reset();
  out.status = 0;
  out.reason = {};
  for (std::string* text : {&out.host, &out.target, &out.location}) text->clear();

  if (const auto* forwarding = std::get_if<Forward>(&action)) {
    forward(*forwarding, forwarding->shares[share], request, out);
  } else if (const auto* redirecting = std::get_if<Redirect>(&action)) {
    redirect(*redirecting, request, out);
  } else if (const auto* responding = std::get_if<Respond>(&action)) {
    respond(*responding, out);
  } else {
    out.reason = std::get<Unknown>(action).reason;
  }
}

bool strips_match(const Action& action) {
  const auto* forwarding = std::get_if<Forward>(&action);
  return strips(path_edit_of(action)) ||
         (forwarding != nullptr && std::ranges::any_of(forwarding->shares, [](const Share& share) {
            return strips(share.edits.path);
          }));
}

}  // namespace minke
