#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/artifact/table.h"
#include "runtime/match/request.h"
#include "runtime/match/request_path.h"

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
      const std::string method = route.methods.empty() ? "GET" : route.methods.front();
      probes.push_back({method, false, host, path});
      probes.push_back({method, false, host, path + "/7?q"});
      probes.push_back({"PUT", false, "w." + host, path + "x"});
    }
  }
  return probes;
}

}  // namespace minke::fuzz
