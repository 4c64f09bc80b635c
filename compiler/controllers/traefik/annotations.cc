#include "compiler/controllers/traefik/annotations.h"

#include <algorithm>

#include "compiler/objects/words.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

bool is_listed_in(std::string_view names, std::string_view prefix, std::string_view key) {
  return key.starts_with(prefix) && has_word(names, key.substr(prefix.size()));
}

// The table holds all that these mean. The limit on bodies is a router's setting, where it holds.
constexpr std::string_view kNginxNamesInTable =
    "use-regex rewrite-target upstream-vhost server-alias app-root from-to-www-redirect "
    "permanent-redirect permanent-redirect-code temporal-redirect temporal-redirect-code "
    "ssl-redirect force-ssl-redirect canary canary-weight canary-weight-total canary-by-header "
    "canary-by-header-value canary-by-header-pattern canary-by-cookie proxy-body-size";

constexpr std::string_view kOtherNginxNames =
    "affinity affinity-canary-behavior allowlist-source-range auth-method auth-realm "
    "auth-response-headers auth-secret auth-secret-type auth-signin auth-snippet "
    "auth-tls-pass-certificate-to-upstream auth-tls-secret auth-tls-verify-client auth-type "
    "auth-url backend-protocol client-body-buffer-size configuration-snippet "
    "cors-allow-credentials cors-allow-headers cors-allow-methods cors-allow-origin "
    "cors-expose-headers cors-max-age custom-headers custom-http-errors default-backend "
    "enable-access-log enable-cors enable-global-auth limit-burst-multiplier limit-connections "
    "limit-rpm limit-rps proxy-buffer-size proxy-buffering proxy-buffers-number "
    "proxy-connect-timeout proxy-http-version proxy-max-temp-file-size proxy-next-upstream "
    "proxy-next-upstream-timeout proxy-next-upstream-tries proxy-read-timeout "
    "proxy-request-buffering proxy-send-timeout proxy-ssl-name proxy-ssl-secret "
    "proxy-ssl-server-name proxy-ssl-verify server-snippet service-upstream session-cookie-domain "
    "session-cookie-expires session-cookie-max-age session-cookie-name session-cookie-path "
    "session-cookie-samesite session-cookie-secure ssl-passthrough upstream-hash-by "
    "whitelist-source-range x-forwarded-prefix";

}  // namespace

std::optional<std::string> name_under(const manifest::Entry& annotation, std::string_view group) {
  const std::string_view key = annotation.key.value;
  if (!key.starts_with(kOwnPrefix) || !key.substr(kOwnPrefix.size()).starts_with(group))
    return std::nullopt;
  return to_lower(key.substr(kOwnPrefix.size() + group.size()));
}

bool own_provider_reads(std::string_view key) {
  if (!key.starts_with(kOwnPrefix)) return false;
  key.remove_prefix(kOwnPrefix.size());
  return key.starts_with("router.") || key.starts_with("service.");
}

bool nginx_provider_reads(std::string_view key) {
  return is_listed_in(kNginxNamesInTable, kNginxPrefix, key) ||
         is_listed_in(kOtherNginxNames, kNginxPrefix, key);
}

bool models_own_annotation(std::string_view key) {
  return is_listed_in(
      "router.entrypoints router.middlewares router.pathmatcher router.priority "
      "router.rulesyntax router.tls service.serversscheme service.passhostheader",
      kOwnPrefix, key);
}

bool models_nginx_annotation(std::string_view key) {
  return key.starts_with(kNginxPrefix) && !is_listed_in(kOtherNginxNames, kNginxPrefix, key);
}

}  // namespace minke::traefik
