// What a conformant controller makes of the input: which listeners each Gateway has, and which
// routes attach to them. The table, the status and the findings of lint all come from this.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "compiler/apis/gateway/hostnames.h"
#include "compiler/apis/gateway/references.h"
#include "compiler/routes/selection.h"

namespace minke::gateway {

struct Attachment {
  const AnyRoute* route = nullptr;
  std::string_view section;  // The sectionName that led here, if any.
};

struct ListenerState {
  const ListenerOwner* owner = nullptr;
  const ListenerSpec* spec = nullptr;
  std::string field;
  std::optional<Transport> transport;   // None for a protocol that no table has.
  std::vector<std::string_view> kinds;  // Of the routes that it takes.
  const ClientCheck* clients = nullptr;

  std::optional<Fault> refusal;  // Why it is not accepted.
  std::vector<Fault> unresolved;
  std::optional<Fault> unusable;  // Why it has no certificate to show.

  std::vector<Attachment> routes;  // The oldest comes first, and each only once.

  bool is_conflicted() const { return refusal && refusal->reason.ends_with("Conflict"); }
  bool is_programmed() const { return !refusal && !unusable; }
  bool ends_tls() const {
    return transport == Transport::kHttps || (transport == Transport::kTls && !spec->passthrough);
  }
};

struct SetState {
  const ListenerSet* set = nullptr;
  std::optional<Fault> refusal;  // Then its listeners are not among the Gateway's.
};

struct GatewayState {
  const Gateway* gateway = nullptr;
  const Resource* assumed_for = nullptr;  // If the input lacks it, the first object that names it.
  const GatewayClass* described_class = nullptr;
  const Implementation* implementation = nullptr;

  std::optional<Fault> refusal;
  std::optional<Fault> unresolved;  // Its certificate for backends.
  std::vector<SetState> sets;
  std::deque<ListenerState> listeners;  // Its own, and then those of its sets.
  std::vector<const AnyRoute*> routes;  // All that name it or one of its sets, attached or not.
  std::deque<ListenerSpec> assumed_specs;

  bool is_assumed() const { return assumed_for != nullptr; }
  bool is_chosen_by(const routes::Selection& selection) const;  // By its name or its class.
  std::string short_name() const { return gateway->name_space + "/" + gateway->name.value; }
};

struct ParentState {
  const Reference* reference = nullptr;
  GatewayState* gateway = nullptr;  // Null if there is no such parent.
  std::optional<Fault> refusal;
};

struct RouteState {
  const AnyRoute* route = nullptr;
  std::vector<ParentState> parents;  // Those that are Gateways or ListenerSets.
  std::map<size_t, Fault> broken;    // By its number, each rule that has a regex that RE2 refuses.
};

// It points into the Catalog, which keeps it: see topology_of().
struct Topology {
  explicit Topology(const routes::Catalog& catalog);

  References references;
  std::deque<GatewayState> gateways;
  std::vector<SetState> stray_sets;  // Their Gateway is not there.
  std::deque<RouteState> routes;     // The oldest comes first.
  std::unordered_map<const manifest::Object*, const RouteState*> route_states;
  std::deque<Gateway> assumed;
  std::deque<Reference> default_parents;  // Of the routes that ask for default Gateways.
};

const Topology& topology_of(const routes::Catalog& catalog);

// False for a parent of another kind, such as a Service in a mesh.
bool is_listener_owner(const Reference& parent);

bool is_stream(const AnyRoute& route);

// The backends of a route's rules and mirrors, each with its field.
void for_each_backend(const AnyRoute& route,
                      const std::function<void(const Reference&, const std::string&)>& visit);

// Those of its backends, as this Gateway sees them.
std::vector<Fault> backend_faults(const Topology& topology, const AnyRoute& route,
                                  const GatewayState& gateway);

// listeners.cc: adds the listeners of the Gateway, or then of one of its sets, and judges them.
void add_listeners(const ListenerOwner& owner, const References& references, GatewayState& state);

// Whether an object of the namespace `owner` admits those of `name_space`.
bool admits(const Admission& admission, std::string_view owner, std::string_view name_space,
            const routes::Catalog& catalog);

// assumed.cc: the listeners of an assumed Gateway that a route most likely means. It makes those
// that are missing.
std::vector<ListenerState*> assumed_listeners(const AnyRoute& route, const Reference& parent,
                                              GatewayState& state);

}  // namespace minke::gateway
