#include "compiler/apis/gateway/needs.h"

#include "compiler/apis/gateway/topology.h"

namespace minke::gateway {
namespace {

class NeedCollector {
 public:
  explicit NeedCollector(std::set<manifest::Need>& needs) : needs_(needs) {}

  void add(const AnyRoute& route) {
    for (const Reference& parent : route.parents) add_parent(parent);
    // Which Gateways are default ones is written on them, wherever they are.
    if (route.wants_default_gateways) needs_.insert({std::string(Gateway::kKind)});
    for_each_backend(
        route, [&](const Reference& to, const std::string& /*field*/) { add_target(route, to); });
  }

  void add(const Gateway& gateway) {
    add_certificates(gateway);
    if (gateway.backend_certificate) add_target(gateway, *gateway.backend_certificate);
    for (const auto& [port, check] : gateway.client_checks) {
      if (!check) continue;
      for (const Reference& authority : check->authorities) add_target(gateway, authority);
    }
  }

  void add(const ListenerSet& set) {
    add_parent(set.parent);
    add_certificates(set);
  }

  void add(const BackendTlsPolicy& policy) {
    for (const Reference& authority : policy.authorities) add_target(policy, authority);
  }

 private:
  void add_by_name(const Reference& reference) {
    if (!reference.name.value.empty())
      needs_.insert({reference.kind, reference.name_space, reference.name.value});
  }

  void add_parent(const Reference& parent) {
    if (is_listener_owner(parent)) add_by_name(parent);
  }

  void add_target(const manifest::Object& from, const Reference& to) {
    if (to.name_space != from.name_space)
      needs_.insert({std::string(ReferenceGrant::kKind), to.name_space});
    if (to.is("", "Secret") || to.is("", "ConfigMap")) add_by_name(to);
    if (!to.is("", "Service")) return;
    for (const char* kind : {"Service", "EndpointSlice", "Endpoints", "BackendTLSPolicy"})
      needs_.insert({kind, to.name_space});
  }

  void add_certificates(const ListenerOwner& owner) {
    for (const ListenerSpec& listener : owner.listeners) {
      for (const Reference& certificate : listener.certificates) add_target(owner, certificate);
    }
  }

  std::set<manifest::Need>& needs_;
};

template <typename... Kinds>
void collect_needs(const manifest::Store& store, NeedCollector collector) {
  const auto add_all = [&](const auto& objects) {
    for (const auto* object : objects) collector.add(*object);
  };
  (add_all(store.all<Kinds>()), ...);
}

}  // namespace

void add_needs(const manifest::Store& store, std::set<manifest::Need>& needs) {
  collect_needs<Gateway, ListenerSet, HttpRoute, GrpcRoute, TlsRoute, TcpRoute, BackendTlsPolicy>(
      store, NeedCollector(needs));
}

}  // namespace minke::gateway
