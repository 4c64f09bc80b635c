#include "compiler/cluster/status.h"

#include <openssl/sha.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <set>
#include <unordered_set>

#include "compiler/lint/suppression.h"
#include "compiler/prove/fates.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

using manifest::KongService;
using routes::Declaration;

constexpr const char* kHostsNotOwned = "its hosts belong to other namespaces";

// A UUID of version 5, in RFC 9562's namespace for URLs.
std::string kong_id(const manifest::Object& object) {
  const std::string name = "\x6b\xa7\xb8\x11\x9d\xad\x11\xd1\x80\xb4" + std::string(1, '\0') +
                           "\xc0\x4f\xd4\x30\xc8" + "minke:" + object.id();
  unsigned char digest[SHA_DIGEST_LENGTH];
  SHA1(reinterpret_cast<const unsigned char*>(name.data()), name.size(), digest);
  digest[6] = (digest[6] & 0x0f) | 0x50;
  digest[8] = (digest[8] & 0x3f) | 0x80;
  std::string id;
  for (int i = 0; i < 16; ++i)
    id += fmt::format("{}{:02x}", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", digest[i]);
  return id;
}

KongStatus kong_status(const manifest::Object& object) {
  KongStatus status{.id = kong_id(object)};
  if (tm time{}; ::strptime(object.created.c_str(), "%Y-%m-%dT%H:%M:%S", &time) != nullptr) {
    status.created_at = int64_t{::timegm(&time)} * 1000;
  }
  return status;
}

std::string url_text(const std::string& host, std::string_view port, std::string_view path) {
  return fmt::format("{}:{}{}", host.contains(':') ? "[" + host + "]" : host, port, path);
}

std::string missing_service(const routes::BackendRef& ref) {
  return fmt::format("Service {}/{} does not exist", ref.name_space, ref.name.value);
}

// Without pods' addresses, which change all the time.
std::string policy_text(const Table& table, const Route& route) {
  const auto* forward = std::get_if<Forward>(&table.actions[route.action]);
  if (forward == nullptr) return "";
  const auto* edit = std::get_if<ReplacePrefix>(&forward->edits.path);
  const auto& [connect, write, read] = forward->timeouts;
  return fmt::format("{} {} {} {} {} {} {} {}", table.backend_of(route)->id(),
                     edit && edit->strips_match, edit ? edit->prefix : "",
                     forward->edits.host.written, forward->retries.value_or(0), connect.value_or(0),
                     write.value_or(0), read.value_or(0));
}

// For each KongRoute that is in the table, a hash of its routes.
std::map<uint32_t, uint64_t> hash_kong_routes(const Table& table) {
  std::map<uint32_t, uint64_t> hashes;
  for (const Set& set : table.sets) {
    for (const Route& route : set.routes) {
      const Origin& origin = table.origins[route.origin];
      if (origin.kind != "KongRoute") continue;
      hashes[route.origin] += hash64(
          fmt::format("{}\n{}\n{}\n{}\n{} {} {}", set.host, prove::pattern_key(route.pattern),
                      prove::conditions_key(route.conditions), policy_text(table, route),
                      table.is_https_only(route), answer_of(table.actions[route.action]).first,
                      origin.priority.value_or(INT64_MAX)));
    }
  }
  return hashes;
}

std::vector<bool> origins_in(const Table& table) {
  std::vector<bool> found(table.origins.size());
  for (const Set& set : table.sets) {
    for (const Route& route : set.routes) found[route.origin] = true;
  }
  for (const Stream& stream : table.streams) found[stream.origin] = true;
  return found;
}

class StatusReporter {
 public:
  StatusReporter(const driver::Build& build, const driver::BuildOptions& options)
      : build_(build),
        catalog_(*build.catalog),
        options_(options),
        hashes_(hash_kong_routes(build.table)),
        in_table_(origins_in(build.table)) {}

  StatusReport run() {
    report_.findings = build_.findings;
    for (const Finding& finding : build_.findings) explained_.insert(finding.object);
    for (uint32_t origin = 0; origin < build_.selected.size(); ++origin) add_routing_object(origin);
    for (const KongService* service : own_kong_services()) add_kong_service(*service);
    std::ranges::copy_if(
        catalog_.objects().findings, std::back_inserter(report_.findings),
        [&](const Finding& finding) { return unused_invalid_.contains(finding.object); });
    if (const manifest::Claim* claim = catalog_.claim(options_.selection.claim))
      report_.objects.push_back({claim});

    std::ranges::sort(report_.objects, {}, [](const ObjectStatus& status) {
      return std::tie(status.object->kind, status.object->name_space, status.object->name.value);
    });
    sort_findings(report_.findings);
    return std::move(report_);
  }

 private:
  const KongService* service_of(const Declaration& declaration) const {
    if (declaration.object->kind != "KongRoute") return nullptr;
    const auto& route = static_cast<const manifest::KongRoute&>(*declaration.object);
    return catalog_.kong_service(route.name_space, route.kong_service.value);
  }

  routes::Resolution resolve(const routes::BackendRef& ref) const {
    return routes::resolve(ref, catalog_, options_.table.backends);
  }

  void add_routing_object(uint32_t origin) {
    const Declaration& declaration = *build_.selected[origin];
    ObjectStatus status{.object = declaration.object};
    if (declaration.object->kind == "KongRoute") {
      describe_kong_route(origin, status);
    } else if (!in_table_[origin] && declaration.stream) {
      status.problem = "its port or name is another's";
    } else if (!in_table_[origin] && !declaration.paths.empty()) {
      status.problem = kHostsNotOwned;
    }
    if (const auto closed = build_.closures.find(status.object); closed != build_.closures.end()) {
      status.problem = closed->second.reason;
    }
    add(std::move(status));
  }

  void describe_kong_route(uint32_t origin, ObjectStatus& status) const {
    const Declaration& route = *build_.selected[origin];
    const KongService* service = service_of(route);
    status.kong = kong_status(*route.object);
    if (service != nullptr) status.kong->service_id = kong_id(*service);
    if (hashes_.contains(origin)) {
      const std::string& host = route.hosts[0].name.value;
      status.kong->url = url_text(host.empty() ? "*" : host, route.https_only ? "443" : "80",
                                  route.paths[0].path.value);
      status.kong->compiled = hashes_.at(origin);
    } else if (service == nullptr) {
      status.problem = fmt::format("KongService {}/{} does not exist", route.object->name_space,
                                   route.missing_holder->value);
    } else if (const auto ref = routes::backend_of(*service);
               resolve(ref).problem == routes::BackendProblem::kServiceMissing) {
      status.problem = missing_service(ref);
    } else {
      status.problem = kHostsNotOwned;
    }
  }

  // A KongService is selected as a route is. One that names no class also has that of its routes.
  std::set<const KongService*> own_kong_services() const {
    std::vector<Declaration> all;
    for (const auto& service : catalog_.objects().kong_services) {
      routes::settle_class(all.emplace_back(routes::declare_common(*service)), catalog_);
    }
    std::set<const KongService*> own;
    const auto selected =
        routes::select(all, options_.selection, routes::WithoutOwnClass::kSelectNothing);
    for (const Declaration* service : selected->declarations)
      own.insert(static_cast<const KongService*>(service->object));
    for (const Declaration* route : build_.selected) {
      const KongService* service = service_of(*route);
      if (service == nullptr) continue;
      const auto written = routes::declare_common(*service).written_class;
      if (!written || written->value == route->class_name) own.insert(service);
    }
    return own;
  }

  void add_kong_service(const KongService& service) {
    const routes::BackendRef ref = routes::backend_of(service);
    const routes::Resolution found = resolve(ref);
    ObjectStatus status{.object = &service, .kong = kong_status(service)};
    status.kong->url = url_text(ref.name.value, found.backend.port, service.path.value);
    status.kong->compiled = hash64(fmt::format("{} {} {} {} {}", status.kong->url, service.retries,
                                               service.connect_timeout_ms, service.write_timeout_ms,
                                               service.read_timeout_ms));
    if (service.invalid) {
      status.problem = "it is invalid";
      if (explained_.insert(service.id()).second) unused_invalid_.insert(service.id());
    } else if (found.problem == routes::BackendProblem::kServiceMissing) {
      status.problem = missing_service(ref);
    }
    add(std::move(status));
  }

  // An object that is not served has a finding of its own, even if the fault is another's.
  void add(ObjectStatus status) {
    if (!status.problem.empty() && !explained_.contains(status.object->id()))
      warn_not_served(*status.object, status.problem);
    report_.objects.push_back(std::move(status));
  }

  void warn_not_served(const manifest::Object& object, const std::string& problem) {
    Finding finding{.rule = "not-served",
                    .group = Group::kReference,
                    .severity = Severity::kWarning,
                    .message = fmt::format("{} is not served: {}", object.id(), problem),
                    .source = object.source,
                    .span = object.name.span,
                    .object = object.id(),
                    .helm_template = object.helm_template};
    if (options_.severities.of(finding.rule, finding.group, finding.severity) &&
        !suppressions_.covers(finding, &object)) {
      report_.findings.push_back(std::move(finding));
    }
  }

  const driver::Build& build_;
  const routes::Catalog& catalog_;
  const driver::BuildOptions& options_;
  const std::map<uint32_t, uint64_t> hashes_;
  const std::vector<bool> in_table_;                // By origin.
  std::unordered_set<std::string> explained_;       // The objects that have a finding.
  std::unordered_set<std::string> unused_invalid_;  // KongServices whose errors the build left out.
  lint::Suppressions suppressions_;
  StatusReport report_;
};

}  // namespace

StatusReport report_status(const driver::Build& build, const driver::BuildOptions& options) {
  return StatusReporter(build, options).run();
}

}  // namespace minke::cluster
