#include "compiler/controllers/nginx/settings.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

constexpr std::string_view kKeyPrefix = "nginx.ingress.kubernetes.io/";

// A value that the controller cannot parse counts as absent.
class AnnotationReader {
 public:
  explicit AnnotationReader(const manifest::Object& object) : object_(object) {}

  const manifest::Entry* text(std::string_view name) const {
    const manifest::Entry* found = object_.annotation(std::string(kKeyPrefix) += name);
    return value_of(found).empty() ? nullptr : found;
  }

  // The spellings are those of Go's ParseBool.
  const manifest::Entry* on(std::string_view name) const {
    return one_of(name, {"1", "t", "T", "true", "True", "TRUE"});
  }
  const manifest::Entry* off(std::string_view name) const {
    return one_of(name, {"0", "f", "F", "false", "False", "FALSE"});
  }

  std::optional<uint32_t> number(std::string_view name) const {
    return parse_integer<uint32_t>(value_of(text(name)));
  }

 private:
  const manifest::Entry* one_of(std::string_view name,
                                std::initializer_list<std::string_view> words) const {
    const manifest::Entry* found = text(name);
    return found != nullptr && std::ranges::count(words, found->value.value) > 0 ? found : nullptr;
  }

  const manifest::Object& object_;
};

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

}  // namespace

bool Settings::rewrites(std::string_view location) const {
  return rewrite != nullptr && trim(rewrite->value.value) != location;
}

const manifest::Entry* Settings::regex_flag(std::string_view location) const {
  return use_regex != nullptr ? use_regex : rewrites(location) ? rewrite : nullptr;
}

Settings read_settings(const manifest::Object& object) {
  const AnnotationReader read(object);
  Settings settings{.use_regex = read.on("use-regex"),
                    .rewrite = read.text("rewrite-target"),
                    .www_redirect = read.on("from-to-www-redirect"),
                    .aliases = read.text("server-alias"),
                    .upstream_host = read.text("upstream-vhost"),
                    .fallback_service = read.text("default-backend"),
                    .ssl_redirect = read.off("ssl-redirect") == nullptr,
                    .force_ssl_redirect = read.on("force-ssl-redirect") != nullptr,
                    .preserve_trailing_slash = read.on("preserve-trailing-slash") != nullptr};
  read_redirect(read, settings);
  if (value_of(read.text("app-root")).starts_with('/')) settings.app_root = read.text("app-root");
  if (read.on("canary") != nullptr) settings.canary = read_canary(read);
  for (const char* name : {"configuration-snippet", "server-snippet", "stream-snippet",
                           "auth-snippet", "modsecurity-snippet"}) {
    if (settings.snippet == nullptr) settings.snippet = read.text(name);
  }
  return settings;
}

std::string value_of(const manifest::Entry* annotation) {
  return std::string(annotation != nullptr ? trim(annotation->value.value) : "");
}

std::string_view short_key(const manifest::Entry& annotation) {
  return std::string_view(annotation.key.value).substr(kKeyPrefix.size());
}

}  // namespace minke::nginx
