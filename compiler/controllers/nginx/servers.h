// What ingress-nginx writes into nginx.conf: a server for each host, with its locations in order.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "compiler/apis/ingress/objects.h"
#include "compiler/controllers/nginx/settings.h"
#include "compiler/routes/declaration.h"
#include "compiler/routes/hosts.h"

namespace minke::nginx {

using routes::BackendRef, routes::Declaration, routes::HostOwners, routes::HostRule,
    routes::PathRule;

struct Ingress {
  const Declaration* declaration = nullptr;
  uint32_t origin = 0;
  Settings settings;

  const manifest::Ingress& object() const {
    return static_cast<const manifest::Ingress&>(*declaration->object);
  }
  std::string name() const { return object().name_space + "/" + object().name.value; }
};

// The Ingresses that the controller takes, in its order: the oldest first. Undated ones come last,
// since they have yet to be created. `origin` is the place in `declarations`.
std::vector<Ingress> admit(const std::vector<const Declaration*>& declarations);

// True if nobody can tell yet which of the two will be the older.
bool is_order_open(const Ingress& a, const Ingress& b);

// Who wants a location, and for which backend.
struct Bid {
  const Ingress* ingress = nullptr;     // Null for the catch-all's own root.
  const PathRule* rule = nullptr;       // Null for a root that no path asks for.
  const BackendRef* backend = nullptr;  // Null for the controller's default backend.
  bool annotated = true;                // The catch-all's root takes no rewrite or redirect.

  const Settings& settings() const;
};

// One path of a server, with those that the controller drops for being equal to it.
struct ServerPath {
  std::string text;
  bool exact = false;
  Bid bid;
  std::vector<Bid> dropped;
};

struct Location {
  std::string text;
  bool exact = false;
  size_t entry = 0;
};

struct Server {
  std::vector<Bid> roots;  // Each Ingress's bid for the root. Only the first is heard.
  std::vector<ServerPath> entries;
  std::vector<Location> locations;
  std::vector<Bid> idle_canaries;        // No entry has their text and type.
  const Ingress* regex_cause = nullptr;  // If there is one, every location is a regex.
  const manifest::Entry* regex_annotation = nullptr;
  const Ingress* alias_owner = nullptr;
  const Ingress* tls_owner = nullptr;
  const Ingress* www_owner = nullptr;
};

struct Configuration {
  std::map<std::string, Server> servers;  // By host. The catch-all's is empty.

  // By the upstream_name of the primary. Only the first counts.
  std::map<std::string, std::vector<Bid>> canaries;
};

// It points into `ingresses`.
Configuration configure(std::span<const Ingress* const> ingresses, const HostOwners& owners);

// A Service's port as it is written: by name and by number it is two upstreams. Empty for null.
std::string upstream_name(const BackendRef* backend);

}  // namespace minke::nginx
