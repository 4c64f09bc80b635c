#include "compiler/controllers/gateway/own_action.h"

#include <fmt/core.h>

#include "runtime/base/text.h"
#include "runtime/model/request_path.h"
#include "runtime/model/sendable.h"

namespace minke::gateway {
namespace {

void make_sendable(std::string& path) {
  if (path.empty()) return;
  std::string escaped = path.starts_with('/') ? "" : "/";
  for (size_t i = 0; i < path.size(); ++i) {
    const bool starts_escape =
        i + 2 < path.size() && hex_value(path[i + 1]) >= 0 && hex_value(path[i + 2]) >= 0;
    escaped += path[i] == '%' && !starts_escape ? "%25" : encode_path({&path[i], 1});
  }
  path = std::move(escaped);
}

void make_sendable(PathEdit& edit) {
  if (auto* whole = std::get_if<ReplacePath>(&edit)) make_sendable(whole->path);
  if (auto* start = std::get_if<ReplacePrefix>(&edit)) make_sendable(start->prefix);
}

void make_sendable(HeaderEdits& edits) {
  HeaderEdits kept;
  for (const auto& [name, edit] : edits.edits()) {
    // No message has a header whose name is not valid, so there is none to remove.
    if (is_reserved_header(name) || !is_header_name(name)) continue;
    if (edit.removes) kept.remove(edit.name);
    for (const std::string& value : edit.added) kept.add(edit.name, std::string(trim(value)));
  }
  edits = std::move(kept);
}

void make_sendable(Edits& edits) {
  const auto host = edits.request.edits().find("host");
  if (host != edits.request.edits().end() && !host->second.added.empty() && edits.host.empty())
    edits.host = Template::literal(trim(host->second.added.back()));
  make_sendable(edits.path);
  make_sendable(edits.request);
  make_sendable(edits.response);
}

}  // namespace

Action as_minke_serves(Action action, uint16_t failure) {
  if (auto* forward = std::get_if<Forward>(&action)) {
    make_sendable(forward->edits);
    for (Share& share : forward->shares) make_sendable(share.edits);
  } else if (auto* redirect = std::get_if<Redirect>(&action)) {
    make_sendable(redirect->path);
    make_sendable(redirect->response);
    redirect->extras.mirrors.clear();  // Only what is forwarded is copied.
  }
  const std::string_view fault = why_unsendable(action);
  if (fault.empty()) return action;
  return Respond{failure, fmt::format("the rule has {}", fault)};
}

}  // namespace minke::gateway
