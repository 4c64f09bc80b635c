#include "compiler/compare/side.h"

#include <algorithm>

#include "compiler/compare/annotations.h"
#include "compiler/driver/answers.h"
#include "compiler/driver/plans.h"
#include "compiler/routes/api.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/secrets.h"
#include "compiler/routes/vendors.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::compare {
namespace {

namespace cause = routes::cause;

void add_timeouts(const Forward& forward, const std::string& object, Settings& settings) {
  const auto add = [&](const char* name, std::optional<uint32_t> value, const char* unit) {
    if (value) settings[name] = {fmt::format("{}{}", *value, unit), cause::kTimeouts, object};
  };
  add("connect timeout", forward.timeouts.connect_ms, " ms");
  add("write timeout", forward.timeouts.write_ms, " ms");
  add("read timeout", forward.timeouts.read_ms, " ms");
  add("retries", forward.retries, "");
}

// Those of a Service with no selector are written by hand, and so are a part of the input.
std::string written_addresses(const manifest::Service& service, const routes::Catalog& catalog) {
  std::set<std::string> addresses;
  const auto add = [&](const manifest::EndpointGroup& group) {
    for (const manifest::EndpointAddress& one : group.addresses) {
      for (const manifest::EndpointPort& port : group.ports)
        if (one.ready) addresses.insert(fmt::format("{}:{}", one.address, port.port));
    }
  };
  for (const manifest::EndpointSlice* slice : catalog.slices(service)) add(slice->group);
  const auto* legacy = catalog.endpoints(service.name_space, service.name.value);
  if (legacy != nullptr && addresses.empty()) std::ranges::for_each(legacy->subsets, add);
  return join(std::vector(addresses.begin(), addresses.end()), ", ");
}

// Nothing of the key shows, but for whether it fits.
std::string content_of(const manifest::Secret& secret) {
  return fingerprint(secret.certificate.value_or("")).substr(0, 12) +
         (routes::identity_fault(secret) ? " (not usable)" : "");
}

// An annotation stays the same while the Service or the ConfigMap that it names changes.
void add_referents(const manifest::Object& object, const routes::Catalog& catalog,
                   Settings& settings) {
  for (const auto& [key, value] : object.annotations) {
    const std::string_view text = trim(value.value), name = text.substr(text.find('/') + 1);
    const std::string_view name_space =
        text.contains('/') ? text.substr(0, text.find('/')) : std::string_view(object.name_space);
    if (key.value.ends_with("/default-backend")) {
      if (const manifest::Service* service = catalog.service(name_space, name)) {
        settings["Service of " + key.value] = {driver::destination_of(*service), cause::kService,
                                               service->id()};
      }
    } else if (key.value.ends_with("/custom-headers") ||
               key.value.ends_with("/auth-proxy-set-headers")) {
      const auto* map = catalog.find<manifest::ConfigMap>(name_space, name);
      if (map == nullptr) continue;
      // A header may hold a token, so its value does not show.
      for (const auto& [header, content] : map->data) {
        settings[fmt::format("{} in {}", header.value, key.value)] = {
            fingerprint(content.value).substr(0, 12),
            key.value.contains("/auth-") ? cause::kAccess : cause::kAnnotation, map->id()};
      }
    }
  }
}

}  // namespace

Side::Side(const driver::Build& own, const driver::BuildOptions& options,
           const driver::Build& other)
    : build(own),
      table(own.table),
      is_move(table.semantics->has_listeners != other.table.semantics->has_listeners),
      catalog_(other.catalog != nullptr ? own.catalog : nullptr),
      is_same_controller_(own.plan.controller == other.plan.controller),
      settings_{.by_origin = std::vector<Settings>(table.origins.size())},
      explainer_(table) {
  for (const Certificate& certificate : table.certificates)
    certificates_.emplace(std::pair(certificate.listener, std::string_view(certificate.host)),
                          &certificate);
  for (const Listener& listener : table.listeners) {
    if (listener.takes(/*https=*/true)) tls_ports_.insert(listener.port);
  }
  if (!table.address.empty()) settings_.of_table["address"] = {table.address};
  if (catalog_ == nullptr) return;
  for (uint32_t origin = 0; origin < build.selected.size(); ++origin) add_object(origin);
  routes::TablePlan plan = build.plan;
  plan.declarations = build.selected;
  for (const routes::Api& api : routes::apis()) {
    if (api.settings != nullptr) api.settings(*catalog_, plan, table, settings_);
  }
  if (plan.controller->settings != nullptr)
    plan.controller->settings(plan.declarations, *catalog_, driver::options_for(plan, options),
                              settings_);
  if (is_move) keep_what_must_move();
}

// To have another class and controller is what a move is for.
void Side::keep_what_must_move() {
  const auto stays_behind = [](const auto& one) {
    return one.second.is_in_table || one.first == "class" || one.first == "controller";
  };
  std::erase_if(settings_.of_table, stays_behind);
  for (Settings& settings : settings_.by_origin) {
    Settings rests;
    for (const auto& [name, setting] : settings) {
      if (!setting.but_for.empty())
        rests[std::string(setting.but_for)] = {"yes", setting.cause, setting.object};
    }
    std::erase_if(settings, stays_behind);
    settings.merge(rests);
  }
}

void Side::add_object(uint32_t origin) {
  const routes::Declaration& declaration = *build.selected[origin];
  const manifest::Object& object = *declaration.object;
  routes::Controller controller = *build.plan.controller;
  // minke knows no other implementation's annotations, so any may count.
  if (is_same_controller_ && table.semantics->has_listeners &&
      build.plan.served_by != routes::kOwnClass)
    controller.model = routes::Controller::Model::kSpecOnly;
  Settings& own = settings_.by_origin[origin];
  add_annotations(object, controller, is_same_controller_, own);
  if (is_same_controller_) add_referents(object, *catalog_, own);
  if (is_same_controller_ && build.plan.controller->model == routes::Controller::Model::kSpecOnly) {
    // Another load balancer has another address.
    std::string balancer =
        routes::own_balancer(object, declaration.class_name, build.plan.served_by);
    if (!balancer.empty()) balancers_[origin] = {std::move(balancer), cause::kClass, object.id()};
  }
  for (const routes::BackendRef* ref : declaration.backends()) {
    if (ref->holder != &object) add_annotations(*ref->holder, controller, is_same_controller_, own);
  }
  if (declaration.stream && !declaration.stream->secret.value.empty()) {
    settings_.by_host[declaration.stream->listens_on.value]["certificate of the stream"] = {
        object.name_space + "/" + declaration.stream->secret.value, cause::kCertificate,
        object.id()};
  }
}

Settings Side::of_route(const Route& route) const {
  if (route.is_built_in()) return {};
  Settings settings = settings_.by_origin[route.origin];
  if (!settings_.by_path.empty()) {
    const auto found = settings_.by_path.find({route.origin, route.field});
    if (found != settings_.by_path.end())
      settings.insert(found->second.begin(), found->second.end());
  }
  if (const auto balancer = balancers_.find(route.origin); balancer != balancers_.end())
    settings["load balancer"] = balancer->second;
  const auto* forward = std::get_if<Forward>(&table.actions[route.action]);
  // A controller may choose the protocol for each route, where Gateway API asks the Service.
  if (const Backend* backend = table.backend_of(route);
      is_move && backend != nullptr && backend->protocol != Protocol::kHttp1) {
    settings["protocol"] = {std::string(name_of(backend->protocol)), cause::kProtocol,
                            table.origins[route.origin].id()};
  }
  if (forward != nullptr && (forward->retries || forward->timeouts != Timeouts()))
    add_timeouts(*forward, table.origins[route.origin].id(), settings);
  return settings;
}

Settings Side::of_object(uint32_t origin) const {
  Settings settings = settings_.by_origin[origin];
  if (catalog_ != nullptr && origin < build.selected.size())
    add_helpers_annotations(*build.selected[origin]->object, settings);
  return settings;
}

Settings Side::of_backend(const Backend& backend) const {
  const std::string object = fmt::format("Service/{}/{}", backend.name_space, backend.name);
  Settings settings;
  if (!is_move)
    settings["protocol"] = {std::string(name_of(backend.protocol)), cause::kProtocol, object};
  if (backend.source == AddressSource::kExternalName)
    settings["externalName"] = {backend.endpoints[0].host, cause::kService, object};
  if (catalog_ != nullptr) add_service(backend, settings);
  return settings;
}

void Side::add_service(const Backend& backend, Settings& settings) const {
  const manifest::Service* service = catalog_->service(backend.name_space, backend.name);
  if (service == nullptr) return;
  const auto add = [&](const char* name, std::string value,
                       std::string_view why = cause::kService) {
    if (!value.empty()) settings[name] = {std::move(value), why, service->id()};
  };
  add("Service", "present");
  add("selector", service->selector);
  add("balancing", service->balancing);
  if (service->selector.empty()) add("endpoints", written_addresses(*service, *catalog_));
  for (const manifest::ServicePort& port : service->ports) {
    if (std::to_string(port.port) != backend.port || port.protocol != "TCP") continue;
    const manifest::PortRef& target = port.target;
    add("targetPort", target.name.empty() ? std::to_string(target.number) : target.name);
    if (!is_move && backend.protocol == Protocol::kHttp1 &&
        !equals_ignoring_case(port.app_protocol.value, "http"))
      add("appProtocol", port.app_protocol.value, cause::kProtocol);
  }
  // Most of a Service's annotations are for a cloud's own balancer, so only known ones count.
  routes::Controller reader = *build.plan.controller;
  if (reader.model == routes::Controller::Model::kSpecOnly) {
    reader.model = routes::Controller::Model::kModelled;
    // A cloud's balancer may send to the nodes' ports.
    if (is_same_controller_) add("type", service->type.empty() ? "ClusterIP" : service->type);
  }
  add_annotations(*service, reader, is_same_controller_, settings);
}

Settings Side::of_host(const std::string& host) const {
  const auto found = settings_.by_host.find(host);
  Settings settings = found != settings_.by_host.end() ? found->second : Settings();
  auto of_stream = is_move ? settings.extract("certificate of the stream") : Settings::node_type();
  if (of_stream.empty()) {
    add_certificates(host, settings);
    return settings;
  }
  // A Gateway's listener holds it as any other certificate.
  const routes::Setting& certificate = settings["certificate"] = of_stream.mapped();
  const std::vector<std::string_view> name = split(certificate.value, '/');
  if (const manifest::Secret* secret = catalog_->secret(name[0], name[1]))
    settings["content of the certificate"] = {content_of(*secret), certificate.cause,
                                              certificate.object};
  return settings;
}

void Side::add_certificates(const std::string& host, Settings& settings) const {
  const std::string wildcard = routes::wildcard_for(host);
  const std::string name = host.starts_with('*') ? "any" + host.substr(1) : host;
  for (const uint16_t port : tls_ports_) {
    const Listener* listener = explainer_.receive(request_to(name, /*https=*/true, port)).listener;
    if (listener == nullptr) continue;
    const uint32_t number = listener - table.listeners.data();
    const std::string suffix =
        port == 443 || port == kAnyPort ? "" : fmt::format(" on port {}", port);
    for (const std::string_view key :
         std::array<std::string_view, 4>{host, wildcard, listener->host, ""}) {
      const auto [first, last] = certificates_.equal_range({number, key});
      for (const auto& [place, certificate] : std::ranges::subrange(first, last)) {
        const auto append = [&](const std::string& setting, const std::string& value) {
          routes::Setting& entry = settings[setting + suffix];
          entry = {entry.value + (entry.value.empty() ? "" : ", ") + value, cause::kCertificate,
                   table.origins[certificate->origin].id()};
        };
        append("certificate", certificate->name_space + "/" + certificate->secret);
        const auto* secret = catalog_ != nullptr
                                 ? catalog_->secret(certificate->name_space, certificate->secret)
                                 : nullptr;
        if (secret != nullptr) append("content of the certificate", content_of(*secret));
      }
      if (first != last) break;
    }
  }
}

}  // namespace minke::compare
