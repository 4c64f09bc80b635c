// The API's two ways of reading: a list in pages, and a watch from that list's version.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/cluster/api_client.h"
#include "compiler/cluster/stored.h"

namespace minke::cluster {

struct Listed {
  bool installed = true;  // False for a custom kind that has no CRD.
  std::string version;
  std::vector<Stored> objects;  // Not yet parsed.
};

Answer<Listed> list(ApiClient& client, const Listing& listing, const std::stop_token& stop = {});

// Lists the kind in the newest version that the server has, and leaves that one in `listing`.
Answer<Listed> list_any_version(ApiClient& client, Listing& listing, const std::stop_token& stop);

struct WatchEvent {
  std::string version;           // Where to resume.
  std::optional<Stored> object;  // None for a bookmark. Without a source, the object is gone.
};

// One open watch. The server ends it every few minutes.
class Watch {
 public:
  static Answer<Watch> start(ApiClient& client, const Listing& listing, std::string_view version,
                             const std::stop_token& stop);

  int fd() const { return response_.fd(); }
  // A dead connection looks like a quiet one, but for outliving this time.
  Clock::time_point deadline() const { return deadline_; }

  // Call it when fd() is readable or the deadline has come. False once the watch has ended. A last
  // line without its end is dropped.
  Answer<bool> read(const std::function<void(WatchEvent)>& take);

 private:
  Watch(const Listing& listing, ApiResponse response, Clock::time_point deadline)
      : listing_(&listing), response_(std::move(response)), deadline_(deadline) {}

  const Listing* listing_;
  ApiResponse response_;
  Clock::time_point deadline_;
  std::string unread_;
};

// The resources that the server has in the group and version of this one, as their plurals.
Answer<std::set<std::string>> list_plurals(ApiClient& client, const Resource& resource,
                                           const std::stop_token& stop = {});

// The same, without subresources, and each with its kind.
Answer<std::map<std::string, std::string>> list_kinds(ApiClient& client, const Resource& resource,
                                                      const std::stop_token& stop = {});

// The names of the API groups that the server has.
Answer<std::set<std::string>> list_groups(ApiClient& client, const std::stop_token& stop = {});

}  // namespace minke::cluster
