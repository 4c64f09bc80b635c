#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/base/percent.h"
#include "runtime/model/request.h"
#include "runtime/model/request_path.h"
#include "runtime/model/table.h"

namespace minke::fuzz {

// With the headers and parameters that the conditions name, and a first value of each.
inline Request meeting(const Conditions& conditions, Request request) {
  for (const auto& [on, test] : conditions) {
    const auto* one_of = std::get_if<OneOf>(&test);
    const std::string value =
        one_of != nullptr && !one_of->values.empty() ? one_of->values[0] : "1";
    if (on.source == Attribute::Source::kHeader) request.headers.push_back({on.name, value});
    if (on.source == Attribute::Source::kQuery)
      request.add_parameter(percent_encode(on.name), percent_encode(value));
  }
  return request;
}

// Requests on and around a table's routes.
inline std::vector<Request> probes_for(const Table& table) {
  constexpr size_t kEnough = 120;
  std::vector<Request> probes;
  for (const Set& set : table.sets) {
    std::string host = set.host.empty() ? "unlisted.test" : set.host;
    std::ranges::replace(host, '*', 'w');
    for (const Route& route : set.routes) {
      if (probes.size() >= kEnough) return probes;
      const std::string& text = route.pattern.text;
      const std::string path = text.starts_with('/') ? encode_path(text) : "/";
      const auto methods = methods_of(route.conditions);
      const std::string method = methods.empty() ? "GET" : methods.front();
      const Listener& listener = table.listeners[set.listener];
      const bool https = listener.transport == Transport::kHttps;
      probes.push_back({method, https, host, path, {}, listener.port});
      if (route.is_conditional()) probes.push_back(meeting(route.conditions, probes.back()));
      probes.push_back({method, https, host, path + "/7?q", {}, listener.port});
      probes.push_back({"PUT", https, "w." + host, path + "x", {}, listener.port});
    }
  }
  return probes;
}

}  // namespace minke::fuzz
