// Decides what a snapshot lists of the kinds that belong to one controller. sync follows none.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "compiler/cluster/api_client.h"
#include "compiler/cluster/listing.h"

namespace minke::cluster {

// Listings and keys point into it, so it must outlive them.
class VendorKinds {
 public:
  // Asks the server for the kinds that minke reads, and for those of the same vendors that it does
  // not read, though they may make or guard a route.
  Answer<std::vector<Listing>> discover(ApiClient& client, const Scope& scope);

 private:
  const Resource* resource_for(Resource served);

  std::set<std::string> names_;
  std::deque<Resource> unread_;
};

}  // namespace minke::cluster
