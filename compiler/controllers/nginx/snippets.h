// What a snippet does to requests, as far as its directives can be followed. One that cannot be
// followed makes unknown only the requests that reach it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/model/table.h"

namespace minke::nginx {

// nginx answers the requests for which `when` holds, before it redirects to https or forwards.
struct EarlyAnswer {
  Conditions when;
  Action action;  // Not a Forward.
};

struct LocationSnippet {
  std::vector<EarlyAnswer> answers;  // In order. Only the last may have no conditions.
  std::optional<Action> access;      // The answer to those that come as far as the backend.
  HeaderEdits request;
  HeaderEdits response;          // For every answer.
  HeaderEdits proxied_response;  // For the backend's.
};

// A location of a server-snippet, or a test that nginx makes before it looks for one.
struct SnippetRoute {
  enum class Stage : uint8_t { kBeforeLocations, kExact, kFinalPrefix, kRegex, kPrefix };

  Stage stage = Stage::kBeforeLocations;
  Route route;  // Without its action and origin.
  Action action;
};

struct ServerSnippet {
  std::vector<SnippetRoute> routes;  // As they are written.
};

// `name` is for reports: "configuration-snippet".
void follow_in_location(std::string_view text, std::string_view name, LocationSnippet& into);
ServerSnippet follow_in_server(std::string_view text, std::string_view name);

// A route that leaves every request of its host unknown.
SnippetRoute doubt_server(const std::string& reason);

// Why some of its requests are unknown. Empty if none are.
std::string doubt_about(const LocationSnippet& snippet);
std::string doubt_about(const ServerSnippet& snippet);

}  // namespace minke::nginx
