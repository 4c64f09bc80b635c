// The gateway's addresses, as they go into objects' status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/cluster/mirror.h"
#include "runtime/model/table.h"

namespace minke::cluster {

struct AddressOptions {
  std::vector<std::string> addresses;
  std::optional<Key> service;  // Its addresses count too. With neither, the Claim's is used.
};

std::vector<std::string> published_addresses(const AddressOptions& options, const Mirror& mirror,
                                             const Table& table);

}  // namespace minke::cluster
