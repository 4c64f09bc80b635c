// The status that Kong's own controller wrote, for the tools that read it.
#include <openssl/sha.h>

#include <ctime>
#include <set>

#include "compiler/apis/kong/api.h"
#include "compiler/apis/kong/objects.h"
#include "compiler/prove/fates.h"
#include "runtime/base/hash.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::kong {
namespace {

using manifest::KongRoute, manifest::KongService;
using routes::Declaration, routes::ObjectStatus;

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

std::optional<int64_t> created_at(const manifest::Object& object) {
  tm time{};
  if (::strptime(object.created.c_str(), "%Y-%m-%dT%H:%M:%S", &time) == nullptr)
    return std::nullopt;
  return int64_t{::timegm(&time)} * 1000;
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
  const auto& [connect, write, read, request, call] = forward->timeouts;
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
      if (origin.kind != KongRoute::kKind) continue;
      hashes[route.origin] += hash64(
          fmt::format("{}\n{}\n{}\n{}\n{} {} {}", set.host, prove::pattern_key(route.pattern),
                      prove::conditions_key(route.conditions), policy_text(table, route),
                      table.is_https_only(route), answer_of(table.actions[route.action]).first,
                      origin.priority.value_or(INT64_MAX)));
    }
  }
  return hashes;
}

// `service` is that of a route, if it exists.
void complete(ObjectStatus& status, std::string url, uint64_t compiled,
              const KongService* service) {
  const manifest::Object& object = *status.object;
  const bool registered = status.problem.empty();
  const std::optional<int64_t> created = created_at(object);
  Json fields = {{"kongStatus", registered ? "Registered" : "Unregistered"},
                 {"kongId", kong_id(object)}};
  if (object.kind == KongRoute::kKind) {
    const Json id = service != nullptr ? Json(kong_id(*service)) : Json();
    fields["serviceIdRef"] = id;
    if (object.api_version.value.starts_with("apim.")) fields["serviceRefId"] = id;
  }
  fields["url"] = text_or_null(registered ? url : "");
  fields["createdAt"] = created ? Json(*created) : Json();
  status.fields = [fields](routes::Addresses) { return fields; };
  status.stamp = {compiled, created.value_or(0)};
  status.when_served = "Registered";
  status.when_not = "Unregistered";
  status.detail = std::move(url);
}

class Reporter {
 public:
  explicit Reporter(const routes::StatusContext& context)
      : context_(context), catalog_(context.catalog), hashes_(hash_kong_routes(context.table)) {}

  void describe_route(uint32_t origin, ObjectStatus& status) const {
    const Declaration& route = *context_.selected[origin];
    const KongService* service = service_of(route);
    if (hashes_.contains(origin)) {
      const std::string& host = route.hosts[0].name.value;
      return complete(status,
                      url_text(host.empty() ? "*" : host, route.https_only ? "443" : "80",
                               route.paths[0].path.value),
                      hashes_.at(origin), service);
    }
    if (!context_.closures.contains(route.object)) status.problem = why_left_out(route, service);
    complete(status, "", 0, service);
  }

  // A KongService is selected as a route is. One that names no class also has that of its routes.
  std::set<const KongService*> own_kong_services() const {
    std::vector<Declaration> all;
    for (const auto& service : catalog_.all<KongService>()) {
      routes::settle_class(all.emplace_back(routes::declare_common(*service)), catalog_);
    }
    std::set<const KongService*> own;
    const auto selected =
        routes::select(all, context_.selection, routes::WithoutOwnClass::kSelectNothing);
    for (const Declaration* service : selected->declarations)
      own.insert(static_cast<const KongService*>(service->object));
    for (const Declaration* route : context_.selected) {
      const KongService* service = service_of(*route);
      if (service == nullptr) continue;
      const auto written = routes::declare_common(*service).written_class;
      if (!written || written->value == route->class_name) own.insert(service);
    }
    return own;
  }

  ObjectStatus describe_service(const KongService& service) const {
    const routes::BackendRef ref = routes::backend_of(service);
    const routes::Resolution found = routes::resolve(ref, catalog_, context_.options.backends);
    ObjectStatus status{.object = &service};
    if (service.invalid) {
      status.problem = "it is invalid";
    } else if (found.problem == routes::BackendProblem::kServiceMissing) {
      status.problem = missing_service(ref);
    }
    const std::string url = url_text(ref.name.value, found.backend.port, service.path.value);
    complete(status, url,
             hash64(fmt::format("{} {} {} {} {}", url, service.retries, service.connect_timeout_ms,
                                service.write_timeout_ms, service.read_timeout_ms)),
             nullptr);
    return status;
  }

 private:
  const KongService* service_of(const Declaration& declaration) const {
    if (declaration.object->kind != KongRoute::kKind) return nullptr;
    const auto& route = static_cast<const KongRoute&>(*declaration.object);
    return catalog_.find<KongService>(route.name_space, route.kong_service.value);
  }

  std::string why_left_out(const Declaration& route, const KongService* service) const {
    if (service == nullptr) {
      return fmt::format("KongService {}/{} does not exist", route.object->name_space,
                         route.missing_holder->value);
    }
    const routes::BackendRef ref = routes::backend_of(*service);
    const bool is_missing = routes::resolve(ref, catalog_, context_.options.backends).problem ==
                            routes::BackendProblem::kServiceMissing;
    return is_missing ? missing_service(ref) : "its hosts belong to other namespaces";
  }

  const routes::StatusContext& context_;
  const routes::Catalog& catalog_;
  const std::map<uint32_t, uint64_t> hashes_;
};

}  // namespace

void report_status(const routes::StatusContext& context,
                   std::vector<routes::ObjectStatus>& statuses) {
  const Reporter reporter(context);
  add_selected(context, KongRoute::kKind, std::bind_front(&Reporter::describe_route, &reporter),
               statuses);
  for (const KongService* service : reporter.own_kong_services())
    statuses.push_back(reporter.describe_service(*service));
}

}  // namespace minke::kong
