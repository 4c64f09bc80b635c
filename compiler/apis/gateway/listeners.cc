// Which of a Gateway's listeners a controller accepts, and whose routes they admit.
#include <algorithm>

#include "compiler/apis/gateway/topology.h"
#include "compiler/lint/rule.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

std::optional<Transport> transport_of(std::string_view protocol) {
  for (const Transport one :
       {Transport::kHttp, Transport::kHttps, Transport::kTls, Transport::kTcp}) {
    if (name_of(one) == protocol) return one;
  }
  return std::nullopt;
}

std::vector<std::string_view> kinds_for(const ListenerState& listener) {
  if (listener.spec->protocol.value == "UDP") return {"UDPRoute"};
  if (!listener.transport) return {};
  if (listener.transport == Transport::kTcp) return {TcpRoute::kKind};
  if (listener.transport != Transport::kTls) return {HttpRoute::kKind, GrpcRoute::kKind};
  if (listener.spec->passthrough) return {TlsRoute::kKind};
  return {TlsRoute::kKind, TcpRoute::kKind};
}

void check_protocol(const Implementation& implementation, ListenerState& listener) {
  const Text& protocol = listener.spec->protocol;
  if (listener.transport || (protocol.value == "UDP" && !implementation.is_own())) return;
  listener.refusal = {
      .reason = "UnsupportedProtocol",
      .message = fmt::format("the protocol {} is not supported", lint::quote(protocol.value)),
      .at = routes::written_as(protocol, listener.field + ".protocol"),
      .fix = "write HTTP, HTTPS, TLS or TCP",
      .is_sure =
          implementation.is_own() || !(protocol.value.contains('/') || protocol.value == "HBONE")};
}

void check_kinds(ListenerState& listener) {
  const std::vector<std::string_view> possible = kinds_for(listener);
  const std::vector<Reference>& written = listener.spec->kinds;
  if (written.empty() && !listener.refusal) listener.kinds = possible;
  for (size_t i = 0; i < written.size() && !listener.refusal; ++i) {
    if (written[i].group == kGroup && std::ranges::count(possible, written[i].kind) > 0) {
      listener.kinds.push_back(written[i].kind);
      continue;
    }
    listener.unresolved.push_back(
        {"InvalidRouteKinds",
         fmt::format("this {} listener cannot take a {}", listener.spec->protocol.value,
                     written[i].kind),
         routes::written_as(written[i].name,
                            fmt::format("{}.allowedRoutes.kinds[{}].kind", listener.field, i)),
         fmt::format("write {}, or remove the entry",
                     join(std::vector<std::string>(possible.begin(), possible.end()), " or "))});
  }
}

void check_certificates(const References& references, ListenerState& listener) {
  const std::vector<Reference>& secrets = listener.spec->certificates;
  for (size_t i = 0; i < secrets.size() && listener.ends_tls(); ++i) {
    const auto fault = references.check_certificate(
        *listener.owner, secrets[i], fmt::format("{}.tls.certificateRefs[{}]", listener.field, i));
    if (!fault) continue;
    listener.unresolved.push_back(*fault);
    if (!listener.unusable || fault->is_sure) listener.unusable = fault;
  }
}

void check_clients(const Gateway& gateway, const References& references, ListenerState& listener) {
  auto found = gateway.client_checks.find(listener.spec->port.value);
  if (found == gateway.client_checks.end()) found = gateway.client_checks.find(0);
  if (listener.transport != Transport::kHttps || found == gateway.client_checks.end() ||
      !found->second) {
    return;
  }
  const ClientCheck& check = *(listener.clients = &*found->second);
  size_t valid = check.authorities.size();
  for (size_t i = 0; i < check.authorities.size(); ++i) {
    const auto fault = references.check_authority(
        gateway, check.authorities[i], fmt::format("{}.caCertificateRefs[{}]", check.field, i));
    if (!fault) continue;
    listener.unresolved.push_back(*fault);
    if (--valid == 0) listener.refusal = Fault{"NoValidCACertificate", fault->message};
  }
}

// Of two listeners of one port. Empty if they can share it.
std::string_view conflict_between(const ListenerState& one, const ListenerState& other) {
  const auto is_tls = [](const ListenerState& listener) {
    return listener.transport == Transport::kHttps || listener.transport == Transport::kTls;
  };
  if (one.transport != other.transport && !(is_tls(one) && is_tls(other)))
    return "ProtocolConflict";
  return one.spec->hostname.value == other.spec->hostname.value ? "HostnameConflict" : "";
}

Fault conflict_with(const ListenerState& other, const ListenerState& listener,
                    std::string_view reason) {
  const bool by_host = reason == "HostnameConflict";
  return {
      reason,
      fmt::format("the {} listener {} of {} has the port {}{} too", other.spec->protocol.value,
                  other.spec->name.value, lint::cite(*other.owner, other.spec->name.span),
                  other.spec->port.value, by_host ? " and this hostname" : ""),
      routes::written_as(listener.spec->name, listener.field + ".name"),
      by_host ? "give one of the two another hostname or port" : "give one of the two another port",
      other.owner};
}

// Within one object nobody wins. Against an earlier object's listener, the later one loses.
void check_conflicts(std::deque<ListenerState>& earlier, ListenerState& listener) {
  for (ListenerState& other : earlier) {
    if (other.spec->port.value != listener.spec->port.value || !other.transport ||
        !listener.transport || (other.is_conflicted() && other.owner != listener.owner)) {
      continue;
    }
    const std::string_view reason = conflict_between(listener, other);
    if (reason.empty()) continue;
    if (!listener.is_conflicted()) listener.refusal = conflict_with(other, listener, reason);
    if (other.owner == listener.owner && !other.is_conflicted())
      other.refusal = conflict_with(listener, other, reason);
  }
}

}  // namespace

void add_listeners(const ListenerOwner& owner, const References& references, GatewayState& state) {
  for (size_t i = 0; i < owner.listeners.size(); ++i) {
    ListenerState listener{.owner = &owner,
                           .spec = &owner.listeners[i],
                           .field = fmt::format("spec.listeners[{}]", i),
                           .transport = transport_of(owner.listeners[i].protocol.value)};
    check_protocol(*state.implementation, listener);
    check_kinds(listener);
    check_certificates(references, listener);
    check_clients(*state.gateway, references, listener);
    check_conflicts(state.listeners, listener);
    state.listeners.push_back(std::move(listener));
  }
}

bool admits(const Admission& admission, std::string_view owner, std::string_view name_space,
            const routes::Catalog& catalog) {
  using From = Admission::From;
  if (admission.from != From::kSelector)
    return admission.from == From::kAll || (admission.from == From::kSame && owner == name_space);
  const auto* described = catalog.find<Namespace>("", name_space);
  return std::ranges::all_of(admission.selector, [&](const Admission::Requirement& wanted) {
    std::optional<std::string_view> value;
    if (wanted.key == "kubernetes.io/metadata.name") {
      value = name_space;  // The API server sets it.
    } else if (described == nullptr) {
      return true;  // Its labels are not known.
    } else if (const manifest::Entry* label = described->label(wanted.key)) {
      value = label->value.value;
    }
    const bool holds = value && (!wanted.values || std::ranges::count(*wanted.values, *value) > 0);
    return holds != wanted.negated;
  });
}

}  // namespace minke::gateway
