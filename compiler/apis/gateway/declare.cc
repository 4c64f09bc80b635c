#include "compiler/apis/gateway/declare.h"

#include <fmt/core.h>

#include "compiler/apis/gateway/topology.h"

namespace minke::gateway {

routes::Declaration declare_listeners(const ListenerOwner& owner,
                                      const routes::Catalog& /*catalog*/,
                                      const routes::Controller& /*controller*/) {
  routes::Declaration declaration{.object = &owner};
  for (size_t l = 0; l < owner.listeners.size(); ++l) {
    const ListenerSpec& listener = owner.listeners[l];
    for (size_t c = 0; c < listener.certificates.size() && !listener.passthrough; ++c) {
      const Reference& secret = listener.certificates[c];
      if (!secret.is("", manifest::Secret::kKind)) continue;
      // Of several certificates, none has to cover the whole hostname.
      const Text host = listener.certificates.size() == 1 ? listener.hostname : Text();
      declaration.tls.push_back(
          {{routes::written_as(host, fmt::format("spec.listeners[{}].hostname", l))},
           routes::written_as(secret.name,
                              fmt::format("spec.listeners[{}].tls.certificateRefs[{}].name", l, c)),
           secret.name_space});
    }
  }
  return declaration;
}

routes::Declaration declare_route(const AnyRoute& route, const routes::Catalog& /*catalog*/,
                                  const routes::Controller& /*controller*/) {
  routes::Declaration declaration{.object = &route};
  for (size_t i = 0; i < route.hostnames.size(); ++i) {
    declaration.hosts.push_back(
        {host_kind_of(route.hostnames[i].value),
         routes::written_as(route.hostnames[i], fmt::format("spec.hostnames[{}]", i))});
  }
  for (const RouteRule& rule : route.rules) declaration.rule_matches += rule.matches.size();
  declaration.rule_backends.reserve(route.rules.size());
  for_each_backend(route, [&](const Reference& backend, const std::string& field) {
    if (backend.is("", manifest::Service::kKind))
      declaration.rule_backends.push_back(backend_ref(route, backend, field));
  });
  return declaration;
}

routes::BackendRef backend_ref(const AnyRoute& route, const Reference& backend,
                               const std::string& field) {
  return {.holder = &route,
          .name_space = backend.name_space,
          .name = routes::written_as(backend.name, field + ".name"),
          .port = {.number = backend.port.value, .span = backend.port.span},
          .port_field = field + ".port"};
}

}  // namespace minke::gateway
