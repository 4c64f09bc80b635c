#include <algorithm>

#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

struct Listener {
  const routes::Declaration* declaration = nullptr;
  const routes::Written* at = nullptr;

  bool is_stream() const { return declaration->stream.has_value(); }
};

// The ports and TLS names that objects ask for, in the order of objects. No host is a number.
std::vector<Listener> find_listeners(const Routing& routing) {
  std::vector<Listener> listeners;
  auto use = routing.secrets().begin();
  for (const routes::Declaration* declaration : routing.declarations) {
    if (declaration->stream) listeners.push_back({declaration, &declaration->stream->listens_on});
    for (; use != routing.secrets().end() && use->declaration == declaration; ++use) {
      if (declaration->stream) continue;
      for (const routes::Written* host : use->hosts) listeners.push_back({declaration, host});
    }
  }
  std::erase_if(listeners, [&](const Listener& listener) {
    return listener.declaration->object->invalid ||
           !routing.may_use(*listener.declaration, listener.at->value);
  });
  return listeners;
}

void check_stream_conflict(const Routing& routing, Report& report) {
  if (std::ranges::none_of(routing.declarations,
                           [](const auto* declaration) { return declaration->stream.has_value(); }))
    return;
  std::map<std::string_view, Listener> holders;
  for (const Listener& listener : find_listeners(routing)) {
    const auto [entry, is_new] = holders.emplace(listener.at->value, listener);
    const Listener& first = entry->second;
    if (is_new || (!first.is_stream() && !listener.is_stream())) continue;
    const bool tcp = listener.is_stream() && listener.declaration->stream->mode == StreamMode::kTcp;
    Problem& problem =
        report.add(*listener.declaration->object, *listener.at,
                   fmt::format("the {} {} is already taken by {}", tcp ? "port" : "TLS name",
                               listener.at->value, first.is_stream() ? "a stream" : "HTTP routes"));
    problem.involved = {first.declaration->object};
    problem.notes = {
        fmt::format("{} comes first", cite(*first.declaration->object, first.at->span))};
  }
}

}  // namespace

extern const Rule kStreamConflict{
    .name = "stream-conflict",
    .group = Group::kRouting,
    .severity = Severity::kError,
    .runs_in = RunsIn::kEveryCommand,
    .fallout = Fallout::kDrop,
    .summary = "two objects take one port, or one TLS name",
    .help =
        R"(A TCP port belongs to one stream. A name on the TLS listener belongs either to one stream or to
HTTP routes with a certificate, since the choice is made before any request is read.

The later object in order is at fault. With `--skip-invalid`, the first keeps the port or the
name.)",
    .check_routing = check_stream_conflict,
};

}  // namespace minke::lint
