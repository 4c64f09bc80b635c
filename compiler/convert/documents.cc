#include "compiler/convert/documents.h"

#include <algorithm>

#include "compiler/compare/annotations.h"
#include "compiler/convert/rule_json.h"
#include "compiler/yaml/yaml_text.h"
#include "runtime/base/json.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"

namespace minke::convert {
namespace {

constexpr size_t kMostListeners = 64, kMostGranted = 16;
constexpr std::string_view kDefaultParentKind = "Gateway";
constexpr auto kRouteKinds = enum_names("HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute");

using Annotations = std::map<std::string, std::string>;

std::string_view kind_name(const PlannedRoute& route) {
  return kRouteKinds[static_cast<size_t>(route.kind)];
}

Json new_object(std::string_view kind, const ObjectName& name,
                const Annotations& annotations = {}) {
  Json object;
  object["apiVersion"] = fmt::format("{}/v1", kApiGroup);
  object["kind"] = kind;
  Json& metadata = object["metadata"];
  metadata["name"] = name.name;
  metadata["namespace"] = name.name_space;
  metadata["labels"][std::string(kMakerLabel)] = kMaker;
  for (const auto& [key, value] : annotations) metadata["annotations"][key] = value;
  return object;
}

Document document_of(uint32_t origin, const Json& object) {
  const Json& metadata = object.at("metadata");
  return {origin,
          fmt::format("{}/{}/{}", object.at("kind").get<std::string>(),
                      metadata.at("namespace").get<std::string>(),
                      metadata.at("name").get<std::string>()),
          manifest::yaml_text(object)};
}

Json reference_to(const ObjectName& to, std::string_view from) {
  Json reference;
  reference["name"] = to.name;
  if (to.name_space != from) reference["namespace"] = to.name_space;
  return reference;
}

// From "Kind/namespace/name".
ObjectName name_in_id(std::string_view id) {
  const std::vector<std::string_view> parts = split(id, '/');
  return {std::string(parts.at(1)), std::string(parts.at(2))};
}

class DocumentWriter {
 public:
  DocumentWriter(Layout& layout, const driver::Build& source, const Table& table,
                 const Target& target, Names& names)
      : layout_(layout), source_(source), table_(table), target_(target), names_(names) {}

  std::vector<Document> run() {
    for (const PlannedRoute& route : layout_.routes) note_backends(route);
    if (!target_.exists()) add_listeners();
    add_grants();
    add_routes();
    add_policies();
    return std::move(documents_);
  }

 private:
  Annotations annotations_of(std::optional<uint32_t> origin,
                             bool (*wanted)(std::string_view)) const {
    Annotations found;
    if (origin.value_or(kSharedOrigin) >= source_.selected.size()) return found;
    for (const auto& [key, value] : source_.selected[*origin]->object->annotations) {
      if (wanted(key.value)) found[key.value] = value.value;
    }
    return found;
  }

  void grant(std::string_view from_kind, const std::string& from, std::string_view to_kind,
             const ObjectName& to) {
    if (to.name_space != from) grants_[{to.name_space, from, from_kind, to_kind}].insert(to.name);
  }

  void note_backends(const PlannedRoute& route) {
    const auto note = [&](BackendId id) {
      const Backend& backend = table_.backends[id];
      grant(kind_name(route), route.name_space, "Service", {backend.name_space, backend.name});
      if (!backend.tls) return;
      secured_.try_emplace({backend.name_space, backend.name}, route.origin, &*backend.tls);
      client_certificates_.insert(backend.tls->client_certificate);
    };
    for (const Rule& rule : route.rules) {
      for (const auto& [id, weight] : rule.does.backends) note(id);
      for (const Mirror& mirror : rule.does.extras.mirrors) note(mirror.backend);
    }
  }

  Json listener_json(PlannedListener& listener, std::string_view kind, const ObjectName& owner) {
    std::string name = to_lower(name_of(listener.transport));
    if (listener.transport == Transport::kTcp) name += fmt::format("-{}", listener.port);
    if (!listener.host.empty()) {
      name += listener.host.starts_with('*') ? "-wildcard" + listener.host.substr(1)
                                             : "-" + listener.host;
    }
    listener.name = names_.take("listener", owner.text(), name);
    listener.owner_kind = kind;
    listener.owner = owner;
    Json json;
    json["name"] = listener.name;
    if (!listener.host.empty()) json["hostname"] = listener.host;
    json["port"] = listener.port;
    json["protocol"] = name_of(listener.transport);
    if (listener.transport == Transport::kTls)
      json["tls"]["mode"] = listener.secret ? "Terminate" : "Passthrough";
    if (listener.secret) {
      json["tls"]["certificateRefs"].push_back(reference_to(*listener.secret, owner.name_space));
      grant(kind, owner.name_space, "Secret", *listener.secret);
    }
    // Any namespace could write an Ingress for any host.
    if (listener.namespaces.size() > listener.namespaces.count(owner.name_space))
      json["allowedRoutes"]["namespaces"]["from"] = "All";
    return json;
  }

  // cert-manager issues every certificate of an object that names an issuer, and only in that
  // object's namespace. So listeners that differ in either go into ListenerSets, as do those that
  // the Gateway has no room for.
  void add_listeners() {
    using Group = std::pair<std::string, Annotations>;
    const std::string& home = target_.gateway.name_space;
    const bool is_crowded = layout_.listeners.size() > kMostListeners;
    std::map<Group, std::vector<PlannedListener*>> groups;
    std::vector<PlannedListener*> own;
    for (PlannedListener& listener : layout_.listeners) {
      Annotations issuer = annotations_of(listener.certified_by, compare::asks_for_certificate);
      if (!listener.secret && (!is_crowded || own.empty())) {
        own.push_back(&listener);
        continue;
      }
      const bool moves = listener.secret && (is_crowded || !issuer.empty());
      groups[{moves ? listener.secret->name_space : home, std::move(issuer)}].push_back(&listener);
    }
    Annotations issuer;
    auto stays = groups.size() == 1 ? groups.begin() : groups.find({home, {}});
    if (!is_crowded && stays != groups.end() && stays->first.first == home) {
      issuer = stays->first.second;
      std::ranges::copy(stays->second, std::back_inserter(own));
      groups.erase(stays);
    }
    Json gateway = new_object("Gateway", target_.gateway, issuer);
    Json& spec = gateway["spec"];
    spec["gatewayClassName"] = target_.class_name;
    if (!groups.empty()) {
      const bool are_home =
          std::ranges::all_of(groups, [&](auto& one) { return one.first.first == home; });
      spec["allowedListeners"]["namespaces"]["from"] = are_home ? "Same" : "All";
    }
    // A Gateway shows one certificate to all its backends.
    if (client_certificates_.size() == 1 && !client_certificates_.begin()->empty()) {
      const ObjectName secret = name_in_id(*client_certificates_.begin());
      spec["tls"]["backend"]["clientCertificateRef"] = reference_to(secret, home);
      grant("Gateway", home, "Secret", secret);
    }
    for (PlannedListener* listener : own)
      spec["listeners"].push_back(listener_json(*listener, "Gateway", target_.gateway));
    documents_.push_back(document_of(kSharedOrigin, gateway));
    for (const auto& [group, listeners] : groups) add_sets(group.first, group.second, listeners);
  }

  void add_sets(const std::string& name_space, const Annotations& issuer,
                std::span<PlannedListener* const> listeners) {
    while (!listeners.empty()) {
      const ObjectName name{name_space,
                            names_.take("ListenerSet", name_space, target_.gateway.name)};
      Json set = new_object("ListenerSet", name, issuer);
      set["spec"]["parentRef"] = reference_to(target_.gateway, name_space);
      const size_t count = std::min(listeners.size(), kMostListeners);
      for (PlannedListener* listener : listeners.first(count))
        set["spec"]["listeners"].push_back(listener_json(*listener, "ListenerSet", name));
      listeners = listeners.subspan(count);
      documents_.push_back(document_of(kSharedOrigin, set));
    }
  }

  void add_grants() {
    for (const auto& [key, wanted] : grants_) {
      const auto& [name_space, from, from_kind, to_kind] = key;
      for (auto name = wanted.begin(); name != wanted.end();) {
        const std::string title = to_lower(fmt::format("{}s-for-{}", to_kind, from));
        Json object = new_object("ReferenceGrant",
                                 {name_space, names_.take("ReferenceGrant", name_space, title)});
        // Clusters from before Gateway API 1.5 have no v1 of a grant.
        object["apiVersion"] = fmt::format("{}/v1beta1", kApiGroup);
        Json& spec = object["spec"];
        spec["from"].push_back({{"group", kApiGroup}, {"kind", from_kind}, {"namespace", from}});
        for (size_t count = 0; count < kMostGranted && name != wanted.end(); ++count, ++name)
          spec["to"].push_back({{"group", ""}, {"kind", to_kind}, {"name", *name}});
        documents_.push_back(document_of(kSharedOrigin, object));
      }
    }
  }

  Json parents_json(const PlannedRoute& route) const {
    Json parents = Json::array();
    for (const uint32_t number : route.listeners) {
      const PlannedListener& listener = layout_.listeners[number];
      Json& parent = parents.emplace_back(Json::object());
      if (listener.owner_kind != kDefaultParentKind) parent["kind"] = listener.owner_kind;
      parent.update(reference_to(listener.owner, route.name_space));
      if (!listener.name.empty()) {
        parent["sectionName"] = listener.name;
        continue;
      }
      // Two references to one parent cannot differ only in their ports.
      if (route.listeners.size() == 1) parent["port"] = listener.port;
      break;
    }
    return parents;
  }

  // Several runs may each add a redirect to a Gateway that exists, so those go by their hosts.
  std::string wanted_name(const PlannedRoute& route, bool is_first) const {
    if (route.origin != kSharedOrigin)
      return table_.origins[route.origin].name + (route.is_only_plain && !is_first ? "-http" : "");
    const bool is_by_host = target_.exists() && !route.hosts.empty();
    return (is_by_host ? route.hosts[0] : target_.gateway.name) + "-https-redirect";
  }

  void add_routes() {
    const std::vector<PlannedRoute>& routes = layout_.routes;
    std::vector<std::string> names(routes.size());
    // Each object's first route gets that object's name, before any other can take it.
    for (const bool is_first : {true, false}) {
      for (size_t i = 0; i < routes.size(); ++i) {
        const PlannedRoute& route = routes[i];
        if (is_first != (i == 0 || routes[i - 1].origin != route.origin)) continue;
        names[i] = names_.take(kind_name(route), route.name_space, wanted_name(route, is_first));
      }
    }
    const size_t start = documents_.size();
    documents_.resize(start + routes.size());
    parallel_for(routes.size(), [&](size_t i) {
      const PlannedRoute& route = routes[i];
      Json object = new_object(kind_name(route), {route.name_space, names[i]},
                               annotations_of(route.origin, compare::asks_for_dns));
      Json& spec = object["spec"];
      spec["parentRefs"] = parents_json(route);
      if (!route.hosts.empty()) spec["hostnames"] = route.hosts;
      spec["rules"] = rules_json(route, table_);
      documents_[start + i] = document_of(route.origin, object);
    });
  }

  void add_policies() {
    for (const auto& [service, use] : secured_) {
      const auto& [origin, tls] = use;
      Json policy = new_object(
          "BackendTLSPolicy",
          {service.name_space, names_.take("BackendTLSPolicy", service.name_space, service.name)});
      policy["spec"]["targetRefs"].push_back(
          {{"group", ""}, {"kind", "Service"}, {"name", service.name}});
      Json& validation = policy["spec"]["validation"];
      validation["hostname"] = tls->server_name;
      if (tls->authorities.empty()) validation["wellKnownCACertificates"] = "System";
      for (const std::string& id : tls->authorities) {
        validation["caCertificateRefs"].push_back(
            {{"group", ""}, {"kind", id.substr(0, id.find('/'))}, {"name", name_in_id(id).name}});
      }
      documents_.push_back(document_of(origin, policy));
    }
  }

  Layout& layout_;
  const driver::Build& source_;
  const Table& table_;
  const Target& target_;
  Names& names_;
  std::vector<Document> documents_;

  // By the namespaces of the grant and of the referrer, and the two kinds: the names.
  std::map<std::tuple<std::string, std::string, std::string_view, std::string_view>,
           std::set<std::string>>
      grants_;
  std::map<ObjectName, std::pair<uint32_t, const BackendTls*>> secured_;  // By Service.
  std::set<std::string> client_certificates_;
};

}  // namespace

std::vector<Document> write_documents(Layout& layout, const driver::Build& source,
                                      const Table& table, const Target& target, Names& names) {
  return DocumentWriter(layout, source, table, target, names).run();
}

}  // namespace minke::convert
