// Replicas need no leader. Each compares the status that it wants with the one that it sees, and
// they all want the same. Only times differ, so a write with one is conditional, and the first
// wins. So is a write to a list that other controllers have entries in.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/cluster/api_client.h"
#include "compiler/cluster/published_address.h"
#include "compiler/cluster/writing.h"

namespace minke::cluster {

// Whether new statuses of the `changed` objects may call for a write. Most are other controllers'
// business, and a StatusWriter looks at all of the report's objects each time.
bool concerns_status(const std::set<Key>& changed, const StatusReport& report,
                     const AddressOptions& options);

// Patches each status that is not as it should be.
class StatusWriter {
 public:
  StatusWriter(ApiClient& client, const Mirror& mirror, AddressOptions options)
      : client_(client), mirror_(mirror), options_(std::move(options)) {}

  Batch write(const Served& served, const std::stop_token& stop);

 private:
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

  std::vector<Patch> plan_patches(const Served& served, Batch& batch);
  static std::string patch_for(const ObjectStatus& status, const Stored& stored,
                               std::span<const std::string> addresses, Memory& memory);

  ApiClient& client_;
  const Mirror& mirror_;
  const AddressOptions options_;
  std::map<Key, Memory> memories_;
};

}  // namespace minke::cluster
