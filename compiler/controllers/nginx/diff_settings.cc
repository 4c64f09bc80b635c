#include "compiler/controllers/nginx/diff_settings.h"

#include "compiler/controllers/nginx/settings.h"
#include "compiler/objects/words.h"
#include "compiler/routes/go_values.h"
#include "compiler/routes/settings.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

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
    const bool is_on = routes::parse_go_bool(cors->value).value_or(false);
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
