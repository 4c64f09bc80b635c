// The parts of a cluster that minke asks for.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/cluster/resources.h"

namespace minke::cluster {

// What one list or watch covers.
struct Listing {
  const Resource* resource = nullptr;
  std::string name_space;      // Empty: all.
  std::set<std::string> only;  // If any, what the server sends of other namespaces is dropped.
  std::string name;            // Of the one object that is wanted, if only one is.
  std::string labels;          // A selector.

  // Its ConfigMaps hold a controller's settings, and not only authorities.
  bool is_for_settings = false;

  bool keeps(const std::string& other) const;
  // `query` must be percent-encoded.
  std::string url(std::string_view query) const;
  // "services in namespace shop"
  std::string describe() const;
};

// The part of a cluster to read.
struct Scope {
  std::vector<std::string> namespaces;  // Empty: all.
  bool secrets = true;
  bool gateway_api = true;
  bool backends_everywhere = false;
};

// Of the resources that are followed.
std::vector<Listing> listings_for(const Scope& scope);
// Of all that a Gateway's table and status depend on, each in its newest version.
std::vector<Listing> listings_for_gateway(const Scope& scope);
void add_listings_of(const Resource& resource, const Scope& scope, std::vector<Listing>& listings);

// Whether the text can stand in a URL as a namespace.
bool is_namespace_name(std::string_view text);
bool is_object_name(std::string_view text);

}  // namespace minke::cluster
