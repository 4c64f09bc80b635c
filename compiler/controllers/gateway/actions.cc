#include "compiler/controllers/gateway/actions.h"

#include <algorithm>
#include <numeric>

#include "compiler/apis/gateway/declare.h"
#include "compiler/apis/gateway/foreign_filters.h"
#include "compiler/controllers/gateway/authorities.h"
#include "compiler/controllers/gateway/own_action.h"
#include "compiler/controllers/gateway/policies.h"

namespace minke::gateway {
namespace {

using Part = Template::Part;

// gRPC clients take 503 for UNAVAILABLE.
Respond failure(const AnyRoute& route, std::string reason) {
  return {static_cast<uint16_t>(route.kind == GrpcRoute::kKind ? 503 : 500), std::move(reason)};
}

template <typename T>
const T* find_filter(const std::vector<Filter>& filters) {
  for (const Filter& filter : filters) {
    if (const T* found = std::get_if<T>(&filter.does)) return found;
  }
  return nullptr;
}

bool has_backend_redirect(const RouteRule& rule) {
  return std::ranges::any_of(rule.backends, [](const WeightedBackend& backend) {
    return find_filter<RedirectFilter>(backend.filters) != nullptr;
  });
}

PathEdit path_edit(const std::optional<PathChange>& change, const RouteRule& rule) {
  if (!change) return KeepPath();
  if (!change->is_prefix) return ReplacePath{change->value.empty() ? "/" : change->value};
  std::string prefix = change->value;
  if (prefix.ends_with('/')) prefix.pop_back();
  // The request "/" keeps its slash after the new prefix, as every other path does.
  if (rule.matches[0].path.value == "/") prefix += '/';
  return ReplacePrefix{.strips_match = true, .prefix = std::move(prefix)};
}

Template location_of(const RedirectFilter& filter, const Listener& listener) {
  const bool was_https = listener.transport == Transport::kHttps;
  const bool https = filter.scheme.empty() ? was_https : filter.scheme == "https";
  const int32_t usual = https ? 443 : 80;
  const int32_t port = filter.port != 0        ? filter.port
                       : filter.scheme.empty() ? listener.port
                                               : usual;
  const std::string scheme = https ? "https://" : "http://";
  const std::string after_host = port == usual ? "" : fmt::format(":{}", port);
  Template location = Template::literal(scheme + filter.hostname);
  if (filter.hostname.empty()) location.add({Part::kHost});
  location.add({.text = after_host});
  location.add({Part::kPath});
  location.add({Part::kQuery});
  location.written +=
      fmt::format("{}{}{}", filter.hostname.empty() ? "{host}" : "", after_host,
                  filter.path && !filter.path->is_prefix ? filter.path->value : "{path}");
  return location;
}

// The route's fields that are not understood, but for those of its other rules.
void add_not_understood(const AnyRoute& route, size_t rule, Extras& extras) {
  for (const auto& [key, value] : route.not_understood) {
    const std::string own = fmt::format("spec.rules[{}].", rule);
    const std::string_view field = key.value;
    if (field == "spec.useDefaultGateways" ||
        (field.starts_with("spec.rules[") && !field.starts_with(own))) {
      continue;
    }
    extras.not_understood.push_back(
        fmt::format("{}: {}", field.substr(field.starts_with(own) ? own.size() : 0), value.value));
  }
}

}  // namespace

Backend Actions::resolved(const AnyRoute& route, const Reference& backend,
                          const PolicyState* policy) const {
  routes::BackendRef ref = backend_ref(route, backend, "");
  ref.external = !backend.is("", manifest::Service::kKind);
  Backend found = routes::resolve(ref, lowering_.catalog, lowering_.options.backends).backend;
  if (route.kind == GrpcRoute::kKind) found.protocol = Protocol::kH2c;
  if (policy == nullptr) return found;
  const std::optional<Reference>& own = gateway_.gateway->backend_certificate;
  found.tls = {.server_name = policy->policy->hostname,
               .alternative_names = policy->policy->alternative_names,
               .authorities = trust_in(lowering_, *policy->policy, policy->policy->authorities),
               .client_certificate = own ? reference_ids({&*own, 1})[0] : ""};
  // A vendor's set of authorities is not the system's.
  if (policy->policy->trusts_vendors_set()) found.tls->authorities = {policy->policy->well_known};
  std::ranges::sort(found.tls->alternative_names);
  return found;
}

Actions::Destination Actions::destination(const AnyRoute& route, const Reference& backend,
                                          bool may_use_tls, Extras& extras) {
  const References& references = topology_.references;
  const auto fault =
      references.check_backend(route, backend, "", *gateway_.implementation, gateway_.is_assumed());
  const bool is_overridden = fault && fault->reason == kBackendNotFound &&
                             resolved(route, backend, nullptr).source == AddressSource::kFlag;
  if (fault && !is_overridden) {
    // It may come from elsewhere, so a change from one absent Service to another must still show.
    if (!fault->is_sure) {
      extras.not_understood.push_back(fmt::format("Service {}:{}, which the input lacks",
                                                  backend.short_name(), backend.port.value));
    }
    return failure(route, fault->message);
  }
  if (!backend.is("", manifest::Service::kKind)) {
    extras.not_understood.push_back(
        fmt::format("{}.{} {}", backend.kind, backend.group, backend.short_name()));
  }
  const PolicyState* policy = may_use_tls ? references.policy_for(backend) : nullptr;
  if (policy != nullptr && policy->refusal && policy->refusal->reason != "Conflicted")
    return failure(route, "its BackendTLSPolicy has no valid CA: " + policy->refusal->message);
  if (policy != nullptr && gateway_.unresolved && gateway_.unresolved->is_sure)
    return failure(route, gateway_.unresolved->message);
  // A status reports this for a Service's own port. An EndpointSlice, or a stream's port, may ask
  // too.
  if (policy == nullptr && may_use_tls && gateway_.implementation->is_own() &&
      routes::resolve(backend_ref(route, backend, ""), lowering_.catalog,
                      lowering_.options.backends)
          .wants_tls()) {
    return failure(route, "its port asks for TLS, and has no BackendTLSPolicy");
  }

  std::vector<Backend>& all = lowering_.table.backends;
  const auto [entry, is_new] = backends_.try_emplace(
      fmt::format("{} {}/{}:{} {} {}", backend.kind, backend.name_space, backend.name.value,
                  backend.port.value, route.kind == GrpcRoute::kKind, policy != nullptr),
      all.size());
  if (is_new) all.push_back(resolved(route, backend, policy));
  return entry->second;
}

Edits Actions::edits_of(const AnyRoute& route, const RouteRule& rule,
                        const std::vector<Filter>& filters) {
  Edits edits;
  for (const Filter& filter : filters) {
    if (const auto* headers = std::get_if<HeaderFilter>(&filter.does)) {
      (headers->on_response ? edits.response : edits.request).append(headers->edits);
    } else if (const auto* rewrite = std::get_if<RewriteFilter>(&filter.does)) {
      edits.host = Template::literal(rewrite->hostname);
      edits.path = path_edit(rewrite->path, rule);
    } else if (const auto* mirror = std::get_if<MirrorFilter>(&filter.does)) {
      const Destination to = destination(route, mirror->backend, true, edits.extras);
      if (!std::holds_alternative<BackendId>(to) || mirror->numerator <= 0) continue;
      const int32_t divisor = std::gcd(mirror->numerator, mirror->denominator);
      edits.extras.mirrors.push_back({std::get<BackendId>(to),
                                      static_cast<uint32_t>(mirror->numerator / divisor),
                                      static_cast<uint32_t>(mirror->denominator / divisor)});
    } else if (const auto* cors = std::get_if<Cors>(&filter.does)) {
      edits.extras.cors = *cors;
    } else if (const auto* foreign = std::get_if<ForeignFilter>(&filter.does)) {
      if (foreign->text.empty()) continue;
      // It sees the request as the earlier filters have left it.
      const bool is_edited = !edits.host.empty() || edits.request != HeaderEdits() ||
                             !std::holds_alternative<KeepPath>(edits.path);
      edits.extras.not_understood.push_back(foreign->text + (is_edited ? ", after the edits" : ""));
    }
  }
  return edits;
}

Forward Actions::forward_for(const AnyRoute& route, const RouteRule& rule, Edits edits) {
  Forward forward{.edits = std::move(edits),
                  .timeouts = {.request_ms = rule.request_ms, .call_ms = rule.backend_request_ms}};
  for (const auto& [to, weight, filters] : rule.backends) {
    if (weight.value <= 0) continue;
    Share& share = forward.shares.emplace_back();
    share.weight = weight.value;
    share.edits = edits_of(route, rule, filters);
    share.to = destination(route, to, true, share.edits.extras);
  }
  if (forward.shares.empty()) {
    forward.shares.emplace_back().to =
        failure(route, rule.backends.empty() ? "the rule has no backend"
                                             : "the rule's weights add up to 0");
  }
  return forward;
}

Action Actions::for_rule(const AnyRoute& route, size_t number, const Listener& listener) {
  if (!gateway_.implementation->is_own()) return as_written(route, number, listener);
  const RouteRule& rule = route.rules[number];
  if (const Filter* foreign = foreign_filter(rule))
    return failure(route, "minke has no filter " + name_of_foreign(*foreign));
  if (has_backend_redirect(rule)) return failure(route, "minke has no redirect for one backend");
  return as_minke_serves(as_written(route, number, listener), failure(route, "").status);
}

Action Actions::as_written(const AnyRoute& route, size_t number, const Listener& listener) {
  const RouteRule& rule = route.rules[number];
  if (has_backend_redirect(rule)) {
    return Unknown{fmt::format("a backend of {} has a redirect of its own (content {:x})",
                               route.id(), route.content_hash)};
  }
  Edits edits = edits_of(route, rule, rule.filters);
  add_not_understood(route, number, edits.extras);
  if (!gateway_.implementation->is_own()) {
    std::ranges::move(policies_of(lowering_.catalog, route, rule.name),
                      std::back_inserter(edits.extras.not_understood));
  }
  const auto* redirect = find_filter<RedirectFilter>(rule.filters);
  if (redirect == nullptr) return forward_for(route, rule, std::move(edits));
  return Redirect{.status = static_cast<uint16_t>(redirect->status),
                  .location = location_of(*redirect, listener),
                  .path = path_edit(redirect->path, rule),
                  .reason = "the rule redirects",
                  .response = std::move(edits.response),
                  .extras = std::move(edits.extras)};
}

std::vector<StreamShare> Actions::stream_shares(const AnyRoute& route, bool ends_tls) {
  std::vector<StreamShare> shares;
  for (const RouteRule& rule : route.rules) {
    for (const auto& [to, weight, filters] : rule.backends) {
      if (weight.value <= 0) continue;
      Extras unused;
      const Destination found = destination(route, to, ends_tls, unused);
      shares.push_back({static_cast<uint32_t>(weight.value)});
      if (const auto* id = std::get_if<BackendId>(&found)) shares.back().backend = *id;
    }
  }
  return shares;
}

}  // namespace minke::gateway
