#include "compiler/controllers/nginx/remarks.h"

#include <algorithm>
#include <set>

#include "compiler/controllers/nginx/directives.h"
#include "compiler/controllers/nginx/servers.h"
#include "compiler/routes/settings.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

// Its primary may be in other files, so a change to such a canary is not known to be harmless.
void add_lone_canaries(const std::vector<Ingress>& ingresses, const HostOwners& owners,
                       std::vector<routes::Remark>& remarks) {
  if (std::ranges::none_of(ingresses,
                           [](const Ingress& one) { return one.settings.canary.has_value(); }))
    return;
  std::vector<const Ingress*> order(ingresses.size());
  std::ranges::transform(ingresses, order.begin(), [](const Ingress& one) { return &one; });
  std::set<const Ingress*> seen;
  for (const Configuration configuration = configure(order, owners);
       const CanaryBid& bid : configuration.canary_bids) {
    if (!bid.primary.empty() || !seen.insert(bid.ingress).second) continue;
    remarks.push_back(
        {fmt::format("the canary {} has a path with no primary in the input", bid.ingress->name()),
         {&bid.ingress->object()}});
  }
}

bool contains_any(std::string_view key, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return key.contains(part); });
}

std::string_view cause_of(std::string_view key) {
  if (contains_any(key, {"auth", "source-range", "block-", "modsecurity", "owasp", "-snippet"}) ||
      key == "plugins")
    return routes::cause::kAccess;
  return contains_any(key, {"buffer", "body-size", "-timeout"}) ? routes::cause::kTuning
                                                                : routes::cause::kSetting;
}

// The controller relays each port in these to a Service.
bool lists_streams(const manifest::ConfigMap& map) {
  return contains_any(map.name.value, {"tcp-services", "udp-services", "nginx-tcp", "nginx-udp"});
}

void add_keys(const manifest::ConfigMap& map, const std::string& prefix,
              routes::Settings& settings) {
  for (const auto& [key, value] : map.data) {
    const bool is_in_table = has_word(
        "ssl-redirect force-ssl-redirect http-redirect-code no-tls-redirect-locations", key.value);
    if (is_in_table || contains_any(key.value, {"log-format", "access-log", "error-log"})) continue;
    settings[prefix + key.value] = {
        routes::is_secret_setting(key.value) ? routes::secret_fingerprint(value.value)
                                             : std::string(trim(value.value)),
        cause_of(key.value), map.id(),
        key.value.starts_with("hsts") ||
            has_word("allow-snippet-annotations annotations-risk-level strict-validate-path-type "
                     "annotation-value-word-blocklist global-allowed-response-headers",
                     key.value)};
  }
}

// The table holds these annotations only when they have certain values.
void mark_held(const routes::Catalog& catalog, routes::Settings& settings) {
  const auto find = [&](std::string_view name) {
    const auto found = settings.find(fmt::format("{}{}", kKeyPrefix, name));
    return found != settings.end() ? &found->second : nullptr;
  };
  const auto value = [&](std::string_view name) {
    return find(name) != nullptr ? to_lower(find(name)->value) : "";
  };
  const auto mark = [&](std::string_view names) {
    for (const std::string_view name : split(names, ' ')) {
      if (routes::Setting* setting = find(name)) setting->is_in_table = true;
    }
  };
  if (settings.empty()) return;
  if (!value("x-forwarded-prefix").contains('$')) mark("x-forwarded-prefix");
  if (routes::Setting* cors = find("enable-cors")) {
    const std::vector<std::string_view> id = split(cors->object, '/');
    const manifest::Object* object = id.size() == 3 ? catalog.find(id[0], id[1], id[2]) : nullptr;
    const bool is_on = parse_bool(cors->value).value_or(false);
    if (!is_on || (object != nullptr && read_settings(*object, {}).cors)) {
      mark(
          "enable-cors cors-allow-origin cors-allow-methods cors-allow-headers "
          "cors-expose-headers cors-allow-credentials cors-max-age");
      if (is_on) cors->but_for = "enable-cors answers OPTIONS that are no preflight";
    }
  }
  if (has_word("http grpc", value("backend-protocol"))) mark("backend-protocol");
  if (has_word("https grpcs", value("backend-protocol")) && value("proxy-ssl-verify") == "on" &&
      value("proxy-ssl-server-name") == "on" && value("proxy-ssl-secret").contains('/') &&
      !value("proxy-ssl-name").empty()) {
    mark("backend-protocol proxy-ssl-verify proxy-ssl-server-name proxy-ssl-secret proxy-ssl-name");
  }
}

}  // namespace

std::vector<routes::Remark> remarks(std::span<const Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options) {
  const GlobalSettings global = read_global_settings(declarations, catalog, options);
  std::vector<routes::Remark> remarks;
  std::vector<const manifest::Object*> other_kinds;
  for (const Declaration* declaration : declarations) {
    const manifest::Object& object = *declaration->object;
    if (object.kind != "Ingress") {
      other_kinds.push_back(&object);
      continue;
    }
    const Settings settings = read_settings(object, global);
    if (const Rejection* reason = settings.reason_to_drop()) {
      remarks.push_back(
          {fmt::format("left out: {}/{}, since ingress-nginx drops an Ingress whose {} {}",
                       object.name_space, object.name.value, short_key(*reason->annotation),
                       reason->fault),
           {&object}});
    }
  }
  if (global.source != nullptr) {
    remarks.push_back({fmt::format("ingress-nginx's settings are those of the ConfigMap {}/{}",
                                   global.source->name_space, global.source->name.value)});
  } else if (!remarks.empty() || catalog.is_whole()) {
    remarks.push_back(
        {"ingress-nginx's default settings are assumed; give its ConfigMap with "
         "--controller-config"});
  }
  if (!other_kinds.empty()) {
    remarks.push_back({fmt::format("left out: {} of kinds that ingress-nginx does not read",
                                   plural(other_kinds.size(), "object")),
                       other_kinds});
  }
  if (!catalog.is_whole())
    add_lone_canaries(admit({declarations.begin(), declarations.end()}, global),
                      options.host_owners, remarks);
  return remarks;
}

bool models_annotation(std::string_view key) {
  return key.starts_with(kKeyPrefix) &&
         has_word(
             "use-regex rewrite-target upstream-vhost server-alias app-root from-to-www-redirect "
             "permanent-redirect permanent-redirect-code temporal-redirect temporal-redirect-code "
             "ssl-redirect force-ssl-redirect preserve-trailing-slash canary canary-weight "
             "canary-weight-total canary-by-header canary-by-header-value canary-by-header-pattern "
             "canary-by-cookie",
             key.substr(kKeyPrefix.size()));
}

void add_settings(std::span<const routes::Declaration* const> /*declarations*/,
                  const routes::Catalog& catalog, const routes::TableOptions& options,
                  routes::TableSettings& settings) {
  for (routes::Settings& own : settings.by_origin) mark_held(catalog, own);
  const manifest::ConfigMap* first = read_global_settings({}, catalog, options).source;
  if (first != nullptr) add_keys(*first, "ConfigMap's ", settings.of_table);
  for (const manifest::ConfigMap* map : catalog.all<manifest::ConfigMap>()) {
    if (map != first && (looks_like_settings(*map) || lists_streams(*map)))
      add_keys(*map, fmt::format("{}/{}'s ", map->name_space, map->name.value), settings.of_table);
  }
}

}  // namespace minke::nginx
