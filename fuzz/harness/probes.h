#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/model/request.h"
#include "runtime/model/request_path.h"
#include "runtime/model/table.h"

namespace minke::fuzz {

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
      probes.push_back({method, false, host, path});
      probes.push_back({method, false, host, path + "/7?q"});
      probes.push_back({"PUT", false, "w." + host, path + "x"});
    }
  }
  return probes;
}

}  // namespace minke::fuzz
