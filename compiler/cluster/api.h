// The API's two ways of reading: a list in pages, and a watch from that list's version.
#pragma once

#include <functional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/cluster/kubectl.h"
#include "compiler/cluster/stored.h"

namespace minke::cluster {

struct Listed {
  bool installed = true;  // False for a custom kind that has no CRD.
  std::string version;
  std::vector<Stored> objects;  // Not yet parsed.
};

Answer<Listed> list(const Kubectl& kubectl, const Listing& listing,
                    const std::stop_token& stop = {});

struct WatchEvent {
  std::string version;           // Where to resume.
  std::optional<Stored> object;  // None for a bookmark. Without a source, the object is gone.
};

// Returns when the server ends the watch, which it does every few minutes.
Answer<> watch(const Kubectl& kubectl, const Listing& listing, std::string_view version,
               const std::stop_token& stop, const std::function<void(WatchEvent)>& take);

// The names of the API groups that the server has.
Answer<std::set<std::string>> list_groups(const Kubectl& kubectl, const std::stop_token& stop = {});

}  // namespace minke::cluster
