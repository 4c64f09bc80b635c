#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "compiler/cluster/api_client.h"
#include "compiler/cluster/writing.h"

namespace minke::cluster {

// Creates one event for each finding about an object that the gateway answers for.
class EventWriter {
 public:
  explicit EventWriter(ApiClient& client) : client_(client) {}

  Batch write(const Served& served, const std::stop_token& stop);

 private:
  ApiClient& client_;
  std::map<std::string, std::optional<Attempts>> events_;  // By name. No attempts once it exists.
};

}  // namespace minke::cluster
