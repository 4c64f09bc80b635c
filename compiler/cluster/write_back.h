// Tells the cluster what became of its objects: their status, and findings as events.
//
// Replicas need no leader. Each compares the status that it wants with the one that it sees, and
// they all want the same. Only times differ, so a write with one is conditional, and the first
// wins. So is a write to a list that other controllers have entries in.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "compiler/cluster/mirror.h"
#include "compiler/cluster/status.h"
#include "compiler/cluster/writes.h"

namespace minke::cluster {

struct AddressOptions {
  std::vector<std::string> addresses;
  std::optional<Key> service;  // Its addresses count too. With neither, the Claim's is used.
};

// What has been published, and what it means for each object.
struct Served {
  std::shared_ptr<const driver::Build> build;
  StatusReport report;
};

// Works on a thread of its own, so a slow server delays no route.
class WriteBack {
 public:
  WriteBack(ApiClient& client, const Mirror& mirror, AddressOptions options);

  // Call it also when a status has changed in the mirror.
  void update(std::shared_ptr<const Served> served);

 private:
  // Spaces out the writes of one value, whether the server refuses it or another controller undoes
  // it.
  struct Attempts {
    Backoff backoff{std::chrono::seconds(2), std::chrono::minutes(5)};
    Clock::time_point not_before;
  };

  // What is remembered of an object whose status we own.
  struct Memory {
    std::string wanted;
    Attempts attempts;
    std::string lost_at;  // The resourceVersion at which another writer came first.
    std::optional<uint64_t> compiled;
    std::optional<int64_t> outdated;  // The updatedAt that was there when `compiled` changed.
  };

  struct Patch {
    std::shared_ptr<const Stored> object;
    std::string text;
  };

  void run(const std::stop_token& stop);
  bool is_due(const Attempts& attempts);
  bool write_events(const Served& served, const std::stop_token& stop);
  bool write_statuses(const Served& served, const std::stop_token& stop);
  std::vector<Patch> plan_patches(const Served& served);
  std::string patch_for(const ObjectStatus& status, const Stored& stored,
                        std::span<const std::string> addresses, Memory& memory);
  std::vector<std::string> addresses_for(const Table& table) const;
  void report(std::string_view what, const std::string& failure);

  ApiClient& client_;
  const Mirror& mirror_;
  const AddressOptions options_;

  std::mutex mutex_;
  std::condition_variable_any updated_;
  std::shared_ptr<const Served> next_;

  std::map<Key, Memory> memories_;
  std::map<std::string, std::optional<Attempts>> events_;  // By name. No attempts once it exists.
  Clock::time_point next_due_;
  std::map<std::string_view, std::string> last_failures_;
  std::jthread thread_;
};

}  // namespace minke::cluster
