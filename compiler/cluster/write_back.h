// Tells the cluster what became of its objects: their status, and findings as events.
#pragma once

#include <memory>
#include <thread>

#include "compiler/cluster/event_writer.h"
#include "compiler/cluster/status_writer.h"

namespace minke::cluster {

// Works on a thread of its own, so a slow server delays no route.
class WriteBack {
 public:
  WriteBack(ApiClient& client, const Mirror& mirror, AddressOptions options);

  // Call it also when a change in the mirror concerns_status().
  void update(std::shared_ptr<const Served> served);

 private:
  void run(const std::stop_token& stop);

  EventWriter events_;
  StatusWriter statuses_;

  std::mutex mutex_;
  std::condition_variable_any updated_;
  std::shared_ptr<const Served> next_;
  std::jthread thread_;
};

}  // namespace minke::cluster
