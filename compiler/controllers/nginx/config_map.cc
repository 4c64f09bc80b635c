#include "compiler/controllers/nginx/config_map.h"

#include <algorithm>
#include <array>

#include "compiler/apis/ingress/objects.h"
#include "compiler/controllers/nginx/checks.h"
#include "compiler/controllers/nginx/controller.h"
#include "compiler/objects/need.h"
#include "compiler/objects/words.h"
#include "compiler/routes/go_values.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

using manifest::ConfigMap;

constexpr auto kUsualNames = std::to_array<std::string_view>(
    {"ingress-nginx-controller", "ingress-nginx", "nginx-configuration", "nginx-ingress-controller",
     "nginx-load-balancer-conf", "nginx-load-balancer-microk8s-conf", "ingress-nginx-config"});

std::string_view label_of(const manifest::Object& object, std::string_view name) {
  const manifest::Entry* label = object.label(fmt::format("app.kubernetes.io/{}", name));
  return label != nullptr ? std::string_view(label->value.value) : "";
}

// Of several releases of the chart, the one that made the objects' IngressClass.
const ConfigMap* find_settings(const routes::Catalog& catalog, std::string_view release) {
  const ConfigMap* first = nullptr;
  for (const ConfigMap* map : catalog.all<ConfigMap>()) {
    if (!looks_like_settings(*map)) continue;
    const std::string_view its_release = label_of(*map, "instance");
    if (!release.empty() && its_release == release) return map;
    if (first == nullptr && (release.empty() || its_release.empty())) first = map;
  }
  return first;
}

const ConfigMap* choose_config_map(std::span<const routes::Declaration* const> declarations,
                                   const routes::Catalog& catalog, const routes::Catalog* given) {
  const manifest::IngressClass* described =
      declarations.empty() ? nullptr : catalog.ingress_class(declarations[0]->class_name);
  const std::string_view release = described != nullptr ? label_of(*described, "instance") : "";
  if (given == nullptr) return find_settings(catalog, release);
  const ConfigMap* map = find_settings(*given, release);
  if (map == nullptr) map = given->all<ConfigMap>().front();
  // Each side of a diff has its own version of a ConfigMap that is among the inputs.
  const auto* own = catalog.find<ConfigMap>(map->name_space, map->name.value);
  return own != nullptr ? own : map;
}

// 12 for version 1.12.3. Nothing if the ConfigMap does not say.
std::optional<int> minor_version(const ConfigMap& map) {
  std::string_view version = label_of(map, "version");
  if (version.starts_with('v')) version.remove_prefix(1);
  const std::vector<std::string_view> parts = split(version, '.');
  if (parts.size() < 2) return std::nullopt;
  return parts[0] == "0" ? 0 : parse_integer<int>(parts[1]);
}

bool flag_of(const GlobalSettings& global, std::string_view key, bool otherwise) {
  return routes::parse_go_bool(global.value(key)).value_or(otherwise);
}

// Release 1.9 forbade snippets by default, and 1.12 turned on the other checks.
void read_checks(GlobalSettings& global) {
  const std::optional<int> minor = minor_version(*global.source);
  const bool is_lax = minor && *minor < 12;
  global.allows_snippets = flag_of(global, "allow-snippet-annotations", minor && *minor < 9);
  global.checks_values = !is_lax;
  global.strict_path_types = flag_of(global, "strict-validate-path-type", !is_lax);
  global.blocked_words = global.list("annotation-value-word-blocklist");

  constexpr std::array<std::string_view, 4> kLevels = {"low", "medium", "high", "critical"};
  const std::string level = to_lower(global.value("annotations-risk-level"));
  if (const auto* found = std::ranges::find(kLevels, level); found != kLevels.end()) {
    global.risk_level = static_cast<Risk>(found - kLevels.begin());
  } else if (is_lax || (!minor && global.allows_snippets)) {
    global.risk_level = Risk::kCritical;
    global.risk_level_is_assumed = !minor;
  }
}

void read_https(GlobalSettings& global) {
  global.ssl_redirect = flag_of(global, "ssl-redirect", true);
  global.force_ssl_redirect = flag_of(global, "force-ssl-redirect", false);
  const auto status = parse_integer<uint16_t>(global.value("http-redirect-code")).value_or(0);
  if (status == 301 || status == 302 || status == 307) global.redirect_status = status;
  if (global.source->find("no-tls-redirect-locations") != nullptr)
    global.plain_prefixes = global.list("no-tls-redirect-locations");

  const std::string_view age = global.value("hsts-max-age");
  global.hsts =
      !flag_of(global, "hsts", true)
          ? ""
          : fmt::format(
                "max-age={}{}{}", age.empty() ? "31536000" : age,
                flag_of(global, "hsts-include-subdomains", true) ? "; includeSubDomains" : "",
                flag_of(global, "hsts-preload", false) ? "; preload" : "");
}

HeaderEdits headers_named_by(const GlobalSettings& global, std::string_view key) {
  HeaderEdits edits;
  if (const ConfigMap* map = global.find_config_map(global.value(key))) {
    for (const auto& [name, value] : map->data) edits.set(name.value, value.value);
  }
  return edits;
}

bool asks_for_controller(const manifest::Ingress& ingress) {
  const manifest::Entry* written = ingress.annotation("kubernetes.io/ingress.class");
  const std::string_view usual = controller().usual_class;
  return (ingress.class_name && ingress.class_name->value == usual) ||
         (written != nullptr && written->value.value == usual) ||
         std::ranges::any_of(ingress.annotations, [](const manifest::Entry& entry) {
           return entry.key.value.starts_with(kKeyPrefix);
         });
}

// `name` holds "NAMESPACE/NAME". With `only_in`, one of another namespace is passed over.
void add_named_map(const manifest::Entry* name, std::string_view only_in,
                   std::set<manifest::Need>& needs) {
  if (name == nullptr) return;
  const std::vector<std::string_view> parts = split(trim(name->value.value), '/');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty()) return;
  if (only_in.empty() || only_in == parts[0])
    needs.insert({std::string(ConfigMap::kKind), std::string(parts[0]), std::string(parts[1])});
}

}  // namespace

std::string_view GlobalSettings::value(std::string_view key) const {
  const manifest::Entry* entry = source != nullptr ? source->find(key) : nullptr;
  return entry != nullptr ? trim(entry->value.value) : "";
}

std::vector<std::string> GlobalSettings::list(std::string_view key) const {
  return comma_items(value(key));
}

const ConfigMap* GlobalSettings::find_config_map(std::string_view name) const {
  const std::vector<std::string_view> parts = split(name, '/');
  if (parts.size() != 2) return nullptr;
  for (const routes::Catalog* catalog : catalogs) {
    if (const auto* map = catalog->find<ConfigMap>(parts[0], parts[1])) return map;
  }
  return nullptr;
}

// The chart gives its labels to the ConfigMaps of headers and of TCP services too.
bool looks_like_settings(const ConfigMap& map) {
  const std::string& name = map.name.value;
  if (name.ends_with("ingress-nginx-controller") || std::ranges::count(kUsualNames, name) > 0)
    return true;
  if (map.find("allow-snippet-annotations") != nullptr) return true;
  return label_of(map, "name").ends_with("ingress-nginx") && name.ends_with("-controller");
}

void add_config_map_needs(const manifest::Store& store, std::set<manifest::Need>& needs) {
  bool is_used = std::ranges::any_of(store.all<manifest::IngressClass>(), [](const auto* one) {
    return one->controller == controller().class_controller;
  });
  for (const auto* ingress : store.all<manifest::Ingress>()) {
    if (!asks_for_controller(*ingress)) continue;
    is_used = true;
    // Otherwise anyone who may write an Ingress could have any ConfigMap dumped.
    add_named_map(ingress->annotation(fmt::format("{}custom-headers", kKeyPrefix)),
                  ingress->name_space, needs);
  }
  for (const ConfigMap* map : store.all<ConfigMap>()) {
    if (!looks_like_settings(*map)) continue;
    for (const char* key : {"proxy-set-headers", "add-headers"})
      add_named_map(map->find(key), "", needs);
  }
  if (!is_used) return;
  const std::string kind(ConfigMap::kKind);
  needs.insert(
      {.kind = kind, .labels = "app.kubernetes.io/name in (ingress-nginx,rke2-ingress-nginx)"});
  for (const std::string_view name : kUsualNames) needs.insert({kind, "", std::string(name)});
}

GlobalSettings read_global_settings(std::span<const routes::Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options) {
  const routes::Catalog* given = options.controller_config.get();
  GlobalSettings global{.source = choose_config_map(declarations, catalog, given),
                        .catalogs = {&catalog}};
  if (given != nullptr) global.catalogs.push_back(given);
  if (global.source == nullptr) return global;
  read_checks(global);
  read_https(global);
  global.request_headers = headers_named_by(global, "proxy-set-headers");
  global.response_headers = headers_named_by(global, "add-headers");
  return global;
}

}  // namespace minke::nginx
