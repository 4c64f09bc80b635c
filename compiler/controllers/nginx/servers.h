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
std::vector<Ingress> admit(const std::vector<const Declaration*>& declarations,
                           const GlobalSettings& global);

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
  const Ingress* regex_cause = nullptr;  // If there is one, every location is a regex.
  const manifest::Entry* regex_annotation = nullptr;
  const Ingress* alias_owner = nullptr;
  const Ingress* tls_owner = nullptr;
  const Ingress* www_owner = nullptr;
  const Ingress* snippet_owner = nullptr;
};

// A canary's path or default backend, and what became of it.
struct CanaryBid : Bid {
  const Server* server = nullptr;  // Null if its host has none.
  std::string primary;             // The upstream_name that it joined. Empty: none.
};

struct Configuration {
  std::map<std::string, Server> servers;  // By host. The catch-all's is empty.

  // By the upstream_name of the primary. Only the first counts.
  std::map<std::string, std::vector<Bid>> canaries;
  std::vector<CanaryBid> canary_bids;

  // By upstream_name: the canaries' upstreams that are deleted, each with the path that found no
  // primary. They get no requests, even where they did find one.
  std::map<std::string, Bid> deleted;

  // Ordinary paths that get no location, each with the canary that named its upstream first.
  std::vector<std::pair<Bid, const Ingress*>> lost_to_canaries;

  // The controller looks for a certificate under the host's name, and then under its wildcard.
  bool has_certificate(const std::string& host) const;
};

// It points into `ingresses`.
Configuration configure(std::span<const Ingress* const> ingresses, const HostOwners& owners);

// A Service's port as it is written: by name and by number it is two upstreams. Empty for null.
std::string upstream_name(const BackendRef* backend);

}  // namespace minke::nginx
