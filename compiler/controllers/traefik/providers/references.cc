#include "compiler/controllers/traefik/providers/references.h"

#include <algorithm>
#include <numeric>

#include "compiler/controllers/traefik/providers/middlewares.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

constexpr std::string_view kCrdSuffix = "@kubernetescrd";
constexpr size_t kMaxNesting = 16, kMaxFollowed = 1000;

std::string crd_id(std::string_view name_space, std::string_view name) {
  return normal_name(fmt::format("{}-{}", name_space, name)).append(kCrdSuffix);
}

Server::Scheme scheme_of(std::string_view written, const routes::Resolution& found) {
  if (!written.empty()) {
    return written == "https" ? Server::Scheme::kHttps
           : written == "h2c" ? Server::Scheme::kH2c
                              : Server::Scheme::kHttp;
  }
  const bool is_https = found.backend.port == "443" || found.backend.port.starts_with("https") ||
                        (found.port != nullptr && found.port->name.starts_with("https"));
  return is_https ? Server::Scheme::kHttps : Server::Scheme::kHttp;
}

// Makes the servers of each group share that group's weight. False if the numbers get too large.
bool spread_weights(std::vector<std::pair<uint64_t, std::vector<Server>>>& groups) {
  const auto total_of = [](const std::vector<Server>& servers) {
    uint64_t total = 0;
    for (const Server& server : servers) total += server.weight;
    return total;
  };
  uint64_t common = 1;
  for (const auto& [weight, servers] : groups) {
    const uint64_t total = total_of(servers);
    if (total == 0 || total > UINT32_MAX) return false;
    common = std::lcm(common, total);
    if (common > UINT32_MAX) return false;
  }
  for (auto& [weight, servers] : groups) {
    const uint64_t factor = common / total_of(servers);
    for (Server& server : servers) {
      server.weight *= factor * weight;
      if (weight > UINT32_MAX || server.weight > UINT32_MAX) return false;
    }
  }
  return true;
}

}  // namespace

References::References(const Sources& sources) : sources_(sources) {
  const routes::Catalog& catalog = sources.catalog;
  for (const auto* one : catalog.all<Middleware>()) {
    middlewares_.emplace(crd_id(one->name_space, one->name.value), one);
    namespaces_.insert(one->name_space);
  }
  for (const auto* one : catalog.all<TraefikService>()) {
    services_.emplace(crd_id(one->name_space, one->name.value), one);
    namespaces_.insert(one->name_space);
  }
  // A list that kubectl saved may show all Services, though Traefik's kinds were not asked for.
  const bool has_own_kinds = !namespaces_.empty() || !catalog.all<IngressRoute>().empty();
  if (!catalog.is_whole() || has_own_kinds) {
    for (const auto* one : catalog.all<manifest::Service>()) namespaces_.insert(one->name_space);
  }
  for (const manifest::Promise& promise : catalog.objects().promises) {
    if (promise.kind == manifest::Service::kKind) promised_services_.insert(promise.name);
  }
}

bool References::would_be_in_input(const std::string& id) const {
  if (promised_services_.contains("")) return false;  // A chart that was not read may bring it.
  for (size_t dash = 0; (dash = id.find('-', dash + 1)) != std::string::npos;) {
    if (namespaces_.contains(id.substr(0, dash))) return true;
  }
  return false;
}

template <typename T>
const T* References::find(const ByName<T>& all, const std::string& id, const Written& at,
                          const manifest::Object* holder, Router& router) const {
  const auto [first, last] = all.equal_range(id);
  if (id.empty()) return nullptr;
  if (++followed_ > kMaxFollowed) {
    if (followed_ == kMaxFollowed + 1)
      router.steps.push_back(unknown_step("its references are past minke's limit"));
    return nullptr;
  }
  if (first != last && std::next(first) == last && !first->second->invalid) return first->second;
  const std::string what = fmt::format("{} {}", T::kKind, id);
  if (!id.contains('@') || (first == last && id.ends_with(kCrdSuffix) && would_be_in_input(id))) {
    router.remove("there is no " + what, at, holder);
    return nullptr;
  }
  std::string contents;
  for (auto one = first; one != last; ++one)
    contents += fmt::format(" {:x}", one->second->content_hash);
  router.steps.push_back(unknown_step(
      first == last ? fmt::format("the {} is not in the input", what)
                    : fmt::format("the {} is invalid, or several have that name (content{})", what,
                                  contents)));
  if (T::kKind == Middleware::kKind)
    router.settings["middleware " + id] = {"not read", routes::cause::kAccess, router.object->id()};
  return nullptr;
}

std::string References::id_of(const Reference& reference, const manifest::Object& holder,
                              Router& router) const {
  const std::string& name = reference.name.value;
  const bool is_elsewhere = name.contains('@') ? name.ends_with(kCrdSuffix)
                                               : !reference.name_space.empty() &&
                                                     reference.name_space != holder.name_space;
  if (is_elsewhere && !sources_.options.allow_cross_namespace) {
    router.remove(fmt::format("the reference to {} needs the setting allowCrossNamespace", name),
                  reference.name, &holder);
    return "";
  }
  if (name.contains('@')) return name;
  return crd_id(reference.name_space.empty() ? holder.name_space : reference.name_space, name);
}

void References::add_middleware(const std::string& id, const Written& at, Router& router) const {
  followed_ = 0;
  follow(find(middlewares_, id, at, nullptr, router), at, router, 0);
}

void References::add_middleware(const Reference& reference, const manifest::Object& holder,
                                Router& router, size_t depth) const {
  if (depth == 0) followed_ = 0;
  follow(find(middlewares_, id_of(reference, holder, router), reference.name, &holder, router),
         depth == 0 ? reference.name : router.at, router, depth);
}

void References::follow(const Middleware* middleware, const Written& at, Router& router,
                        size_t depth) const {
  if (router.removal)
    router.settings["middleware"] = {"not followed", routes::cause::kAccess, router.object->id()};
  if (middleware == nullptr || router.removal) return;
  if (depth > kMaxNesting)
    return router.remove(fmt::format("the chain {} leads back to itself", middleware->name.value),
                         at);
  if (const Result<> added = add_effects(*middleware, router); !added)
    return router.remove(fmt::format("{}: {}", middleware->id(), added.error()), at);
  for (const Reference& link : middleware->chain)
    add_middleware(link, *middleware, router, depth + 1);
}

void References::finish_middlewares(Router& router) {
  // The order of steps alone is in the table.
  const auto order = router.settings.find(std::string(kOrderSetting));
  if (order != router.settings.end() &&
      (!order->second.value.contains(',') || router.settings.size() == 1))
    router.settings.erase(order);
}

void References::add_service(Server server, std::string_view scheme, bool is_native,
                             Router& router) const {
  using routes::BackendProblem;
  const routes::BackendRef& ref = server.ref;
  const Options& options = sources_.options;
  const auto remove = [&](std::string_view fault) {
    router.remove(fmt::format("the Service {}/{} {}", ref.name_space, ref.name.value, fault),
                  ref.name, ref.holder);
  };
  if (!ref.resource.empty()) return router.remove("its backend is no Service", ref.name);
  const routes::Resolution found = routes::resolve(ref, sources_.catalog, sources_.lookup);
  const bool is_promised =
      promised_services_.contains(ref.name.value) || promised_services_.contains("");
  const bool is_external = found.service != nullptr && !found.service->external_name.empty();
  if (found.problem == BackendProblem::kServiceMissing && !is_promised) remove("is not there");
  if (ref.port.name.empty() && ref.port.number == 0) remove("is named without a port");
  if (found.problem == BackendProblem::kPortMissing) remove("has no such port");
  if (is_external && !options.allow_external_name_services)
    remove("is an ExternalName, which needs the setting allowExternalNameServices");
  if (found.problem == BackendProblem::kNoReadyEndpoints && is_native) {
    router.steps.push_back(unknown_step(fmt::format(
        "Traefik dials the Service {} itself, and it has no ready endpoints", ref.name.value)));
  } else if (found.problem == BackendProblem::kNoReadyEndpoints && !options.allow_empty_services) {
    remove("has no ready endpoints");
  }
  server.scheme = scheme_of(scheme, found);
  router.servers.push_back(std::move(server));
}

void References::add_one_of(const ServiceReference& service, const manifest::Object& holder,
                            Router& router, size_t depth) const {
  const std::string& name = service.name.value;
  if (!service.other_fields.empty())
    router.settings["service " + name] = {service.other_fields, routes::cause::kSetting,
                                          holder.id()};
  if (service.has_middlewares) {
    router.steps.push_back(
        unknown_step(fmt::format("the service {} has middlewares of its own", name)));
    router.settings["service " + name].cause = routes::cause::kAccess;
  }
  const std::string id = id_of(service, holder, router);
  if (!service.is_traefik_service && !name.contains('@')) {
    if (!service.scheme.empty() && service.scheme != "http" && service.scheme != "https" &&
        service.scheme != "h2c")
      router.remove(fmt::format("Traefik has no scheme {}", service.scheme), service.name, &holder);
    return add_service({.ref = backend_of(service, holder), .passes_host = service.passes_host},
                       service.scheme, service.is_native, router);
  }
  if (!service.is_traefik_service)
    return router.remove(fmt::format("{} needs kind: TraefikService", name), service.name, &holder);
  const TraefikService* inner = find(services_, id, service.name, &holder, router);
  if (inner == nullptr) return;
  if (depth > kMaxNesting)
    return router.remove(fmt::format("{} leads back to itself", inner->id()), router.at);
  if (!inner->other_fields.empty())
    router.settings[inner->id()] = {inner->other_fields, routes::cause::kSetting, inner->id()};
  if (inner->weighted.empty()) {
    router.steps.push_back(
        unknown_step(fmt::format("{} is not a weighted one (content {})", inner->id(),
                                 fingerprint(inner->other_fields).substr(0, 12))));
  }
  add_services(inner->weighted.empty() ? inner->others : inner->weighted, *inner, router,
               depth + 1);
}

void References::add_services(std::span<const ServiceReference> services,
                              const manifest::Object& holder, Router& router, size_t depth) const {
  if (depth == 0) followed_ = 0;
  std::vector<Server> all = std::move(router.servers);
  std::vector<std::pair<uint64_t, std::vector<Server>>> groups;
  for (const ServiceReference& service : services) {
    router.servers.clear();
    if (!router.removal) add_one_of(service, holder, router, depth);
    // A route's only service is used whatever its weight.
    const int64_t weight = services.size() == 1 && depth == 0 ? 1 : service.weight;
    if (weight > 0) groups.emplace_back(weight, std::move(router.servers));
  }
  const bool is_open = std::ranges::count(router.steps, Step::Kind::kUnknown, &Step::kind) > 0;
  if (!(groups.size() == 1 && groups[0].second.empty()) && !spread_weights(groups) && !is_open)
    router.steps.push_back(unknown_step("minke cannot work out the weights of its services"));
  for (auto& [weight, servers] : groups) std::ranges::move(servers, std::back_inserter(all));
  router.servers = std::move(all);
}

}  // namespace minke::traefik
