#include "compiler/controllers/nginx/settings.h"

#include <algorithm>
#include <utility>

#include "compiler/objects/words.h"
#include "compiler/routes/go_values.h"
#include "runtime/base/text.h"
#include "runtime/model/regex.h"

namespace minke::nginx {
namespace {

// An annotation that fails the controller's checks counts as absent.
class AnnotationReader {
 public:
  AnnotationReader(const manifest::Object& object, std::span<const Rejection> rejections)
      : object_(object), rejections_(rejections) {}

  const manifest::Entry* text(std::string_view name) const {
    const manifest::Entry* found = object_.annotation(std::string(kKeyPrefix) += name);
    const bool is_rejected = std::ranges::count(rejections_, found, &Rejection::annotation) > 0;
    return is_rejected || value_of(found).empty() ? nullptr : found;
  }

  std::optional<bool> flag(std::string_view name) const {
    return routes::parse_go_bool(value_of(text(name)));
  }
  const manifest::Entry* on(std::string_view name) const {
    return flag(name).value_or(false) ? text(name) : nullptr;
  }

  std::optional<uint32_t> number(std::string_view name) const {
    const int64_t value = routes::parse_go_integer(value_of(text(name))).value_or(-1);
    return std::in_range<uint32_t>(value) ? std::optional<uint32_t>(value) : std::nullopt;
  }

 private:
  const manifest::Object& object_;
  std::span<const Rejection> rejections_;
};

// Without the controller's ConfigMap, nobody knows which headers it allows.
void read_custom_headers(const AnnotationReader& read, const GlobalSettings& global,
                         Settings& settings) {
  const manifest::ConfigMap* map = global.find_config_map(value_of(read.text("custom-headers")));
  if (map == nullptr) return;
  const std::vector<std::string> allowed = global.list("global-allowed-response-headers");
  for (const auto& [name, value] : map->data) {
    settings.snippet.response.set(name.value, value.value);
    if (global.source != nullptr && std::ranges::count(allowed, name.value) == 0)
      settings.denial = "global-allowed-response-headers lacks the custom header " + name.value;
  }
}

void read_redirect(const AnnotationReader& read, Settings& settings) {
  const bool temporal = read.text("temporal-redirect") != nullptr;
  settings.redirect = read.text(temporal ? "temporal-redirect" : "permanent-redirect");
  const uint32_t code =
      read.number(temporal ? "temporal-redirect-code" : "permanent-redirect-code").value_or(0);
  const bool allowed = code >= 300 && code <= (temporal ? 307U : 308U);
  settings.redirect_status = allowed ? code : temporal ? 302 : 301;
}

Canary read_canary(const AnnotationReader& read) {
  Canary canary{.header = value_of(read.text("canary-by-header")),
                .header_value = value_of(read.text("canary-by-header-value")),
                .header_pattern = value_of(read.text("canary-by-header-pattern")),
                .cookie = value_of(read.text("canary-by-cookie")),
                .weight_total = std::max(read.number("canary-weight-total").value_or(0), 100U)};
  canary.weight = std::min(read.number("canary-weight").value_or(0), canary.weight_total);
  return canary;
}

bool is_plain_origin(std::string_view origin) {
  static const Regex kOrigin =
      Regex::compile(R"((\*|https?://[[:alnum:]-]+(\.[[:alnum:]-]+)*(:\d{1,5})?)$)").value();
  return kOrigin.matches(origin);
}

// What a browser gets. Nothing for a list that the model cannot hold, such as one with a wildcard
// of one label.
std::optional<Cors> read_cors(const AnnotationReader& read) {
  const auto list = [&](std::string_view name, std::string_view usual) {
    const std::string text =
        read.text(name) != nullptr ? value_of(read.text(name)) : std::string(usual);
    std::vector<std::string> items;
    for (const std::string_view item : split(text, ',')) {
      if (!trim(item).empty() && std::ranges::count(items, trim(item)) == 0)
        items.emplace_back(trim(item));
    }
    return items;
  };
  Cors cors{.origins = list("cors-allow-origin", "*"),
            .methods = list("cors-allow-methods", "GET, PUT, POST, DELETE, PATCH, OPTIONS"),
            .headers = list("cors-allow-headers",
                            "DNT,Keep-Alive,User-Agent,X-Requested-With,If-Modified-Since,"
                            "Cache-Control,Content-Type,Range,Authorization"),
            .exposed = list("cors-expose-headers", ""),
            .credentials = read.flag("cors-allow-credentials").value_or(true),
            .max_age = read.number("cors-max-age").value_or(1'728'000)};
  // nginx then sends the star itself, and browsers refuse credentials with that.
  if (std::ranges::count(cors.origins, "*") > 0) {
    cors.origins = {"*"};
    cors.credentials = false;
  }
  const auto is_method = [](const std::string& name) {
    return has_word("GET HEAD POST PUT DELETE CONNECT OPTIONS TRACE PATCH", name);
  };
  const auto is_name = [](const std::string& name) {
    return std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '-' || c == '_'; });
  };
  const bool is_plain =
      !cors.origins.empty() && std::ranges::all_of(cors.origins, is_plain_origin) &&
      std::ranges::all_of(cors.methods, is_method) && std::ranges::all_of(cors.headers, is_name) &&
      std::ranges::all_of(cors.exposed, [&](auto& name) { return name == "*" || is_name(name); });
  return is_plain ? std::optional(cors) : std::nullopt;
}

}  // namespace

bool Settings::rewrites(std::string_view location) const {
  return rewrite != nullptr && trim(rewrite->value.value) != location;
}

const manifest::Entry* Settings::regex_flag(std::string_view location) const {
  return use_regex != nullptr ? use_regex : rewrites(location) ? rewrite : nullptr;
}

const Rejection* Settings::reason_to_drop() const {
  const auto found =
      std::ranges::find(rejections, Rejection::Effect::kDropsIngress, &Rejection::effect);
  return found != rejections.end() ? &*found : nullptr;
}

Settings read_settings(const manifest::Object& object, const GlobalSettings& global) {
  const std::vector<Rejection> rejections = check_annotations(object, global);
  const AnnotationReader read(object, rejections);
  Settings settings{
      .use_regex = read.on("use-regex"),
      .rewrite = read.text("rewrite-target"),
      .www_redirect = read.on("from-to-www-redirect"),
      .aliases = read.text("server-alias"),
      .upstream_host = read.text("upstream-vhost"),
      .fallback_service = read.text("default-backend"),
      .forwarded_prefix = read.text("x-forwarded-prefix"),
      .location_snippet = read.text("configuration-snippet"),
      .server_snippet = read.text("server-snippet"),
      .rejections = rejections,
      .ssl_redirect = read.flag("ssl-redirect").value_or(global.ssl_redirect),
      .force_ssl_redirect = read.flag("force-ssl-redirect").value_or(global.force_ssl_redirect),
      .preserve_trailing_slash = read.on("preserve-trailing-slash") != nullptr};
  read_redirect(read, settings);
  if (value_of(read.text("app-root")).starts_with('/')) settings.app_root = read.text("app-root");
  if (read.on("canary") != nullptr) settings.canary = read_canary(read);
  if (read.on("enable-cors") != nullptr) settings.cors = read_cors(read);
  const std::string protocol = to_lower(value_of(read.text("backend-protocol")));
  settings.protocol = {protocol.starts_with("grpc") ? Protocol::kH2c : Protocol::kHttp1,
                       protocol.ends_with('s')};
  if (settings.protocol.uses_tls && value_of(read.text("proxy-ssl-verify")) == "on" &&
      read.text("proxy-ssl-name") != nullptr &&
      std::ranges::count(value_of(read.text("proxy-ssl-secret")), '/') == 1) {
    settings.protocol.server_name = value_of(read.text("proxy-ssl-name"));
    settings.protocol.secret = value_of(read.text("proxy-ssl-secret"));
  }
  follow_in_location(value_of(settings.location_snippet), "configuration-snippet",
                     settings.snippet);
  follow_in_location(global.value("location-snippet"), "the ConfigMap's location-snippet",
                     settings.snippet);
  read_custom_headers(read, global, settings);
  for (const auto& [annotation, effect, fault] : rejections) {
    if (effect == Rejection::Effect::kDeniesLocations)
      settings.denial = fmt::format("{} {}", short_key(*annotation), fault);
  }
  return settings;
}

std::string value_of(const manifest::Entry* annotation) {
  return std::string(annotation != nullptr ? trim(annotation->value.value) : "");
}

}  // namespace minke::nginx
