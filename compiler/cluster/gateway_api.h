// Decides what a snapshot lists of Gateway API.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/cluster/api_client.h"
#include "compiler/cluster/listing.h"
#include "compiler/objects/need.h"
#include "compiler/objects/store.h"

namespace minke::cluster {

class GatewayApiListings {
 public:
  // Asks the server which kinds it has, and takes each in the newest version that it serves.
  static Answer<GatewayApiListings> discover(ApiClient& client, const Scope& scope);

  // The kinds themselves, their guards, and the Namespaces that listeners select. None without the
  // CRDs.
  std::vector<Listing> first() const;

  // What the objects refer to and no earlier listing has covered: ConfigMaps with authorities, and
  // whatever lies outside the scope's namespaces.
  std::vector<Listing> next(const manifest::Store& objects);

 private:
  explicit GatewayApiListings(const Scope& scope) : scope_(&scope) {}

  const Resource* resource_for(const manifest::Need& need) const;

  const Scope* scope_;
  std::map<std::string_view, const Resource*> served_;  // By kind.
  std::set<manifest::Need> asked_;
};

}  // namespace minke::cluster
