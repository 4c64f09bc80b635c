#include "compiler/controllers/nginx/checks.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "compiler/objects/names.h"
#include "compiler/objects/words.h"
#include "compiler/routes/go_values.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

using manifest::Fault;

// Every text may hold letters, digits and the marks of a plain URL.
Fault only_with(std::string_view marks, std::string_view text) {
  const auto* odd = std::ranges::find_if_not(text, [&](char c) {
    return is_alnum(c) || std::string_view("-._~/:").contains(c) || marks.contains(c);
  });
  if (odd == text.end()) return std::nullopt;
  if (*odd == '\n') return "may not hold a line break";
  return static_cast<uint8_t>(*odd) >= 0x80 ? "may hold only ASCII"
                                            : fmt::format("may not hold \"{}\"", *odd);
}

Fault unless(bool is_fine, std::string_view fault) {
  return is_fine ? Fault() : std::string(fault);
}

constexpr std::string_view kRegexMarks = "^$[](){}*+?|&=\\";

Fault word_value(std::string_view text) { return only_with(" ", text); }
Fault path_value(std::string_view text) { return only_with("$", text); }
Fault url_value(std::string_view text) { return only_with(",?&=", text); }
Fault variable_url_value(std::string_view text) { return only_with(" ,?&=$", text); }
Fault regex_value(std::string_view text) { return only_with(kRegexMarks, text); }
Fault server_name_value(std::string_view text) { return regex_value(trim(text)); }

Fault bool_value(std::string_view text) {
  return unless(routes::parse_go_bool(text).has_value(), "must be true or false");
}

Fault number_value(std::string_view text) {
  return unless(routes::parse_go_integer(text).has_value(), "must be a whole number, with no unit");
}

Fault protocol_value(std::string_view text) {
  return unless(has_word("auto_http http https grpc grpcs fcgi", to_lower(trim(text))),
                "must be HTTP, HTTPS, AUTO_HTTP, GRPC, GRPCS or FCGI");
}

Fault address_value(std::string_view text) {
  const size_t slash = std::min(text.find('/'), text.size());
  const bool is_v6 = text.contains(':');
  in6_addr parsed{};
  const bool is_address = ::inet_pton(is_v6 ? AF_INET6 : AF_INET,
                                      std::string(text.substr(0, slash)).c_str(), &parsed) == 1;
  const bool has_length =
      slash == text.size() ||
      parse_integer<uint32_t>(text.substr(slash + 1)).value_or(UINT32_MAX) <= (is_v6 ? 128U : 32U);
  return unless(is_address && has_length,
                "must list addresses or CIDR ranges, with commas between");
}

template <manifest::TextRule kItem>
Fault list_value(std::string_view text) {
  for (const std::string_view item : split(text, ',')) {
    if (Fault fault = kItem(trim(item))) return fault;
  }
  return std::nullopt;
}

struct ValueCheck {
  std::string_view names;
  manifest::TextRule check;
  Rejection::Effect effect = Rejection::Effect::kIgnoresAnnotation;
};

constexpr auto kValueChecks = std::to_array<ValueCheck>({
    {"rewrite-target app-root", path_value},
    {"use-regex ssl-redirect force-ssl-redirect preserve-trailing-slash canary enable-cors",
     bool_value},
    {"canary-weight canary-weight-total proxy-connect-timeout proxy-send-timeout "
     "proxy-read-timeout proxy-next-upstream-timeout proxy-next-upstream-tries",
     number_value},
    {"canary-by-header canary-by-header-value canary-by-cookie", word_value},
    {"canary-by-header-pattern", regex_value},
    {"backend-protocol", protocol_value},
    {"whitelist-source-range allowlist-source-range denylist-source-range",
     list_value<address_value>, Rejection::Effect::kDeniesLocations},
    {"permanent-redirect temporal-redirect", url_value, Rejection::Effect::kDropsIngress},
    {"permanent-redirect-code temporal-redirect-code", number_value,
     Rejection::Effect::kDropsIngress},
    {"from-to-www-redirect ssl-passthrough", bool_value, Rejection::Effect::kDropsIngress},
    {"x-forwarded-prefix", path_value, Rejection::Effect::kDropsIngress},
    {"upstream-vhost", server_name_value, Rejection::Effect::kDropsIngress},
    {"server-alias", list_value<regex_value>, Rejection::Effect::kDropsIngress},
    {"default-backend", manifest::dns_label, Rejection::Effect::kDropsIngress},
    {"auth-url", variable_url_value, Rejection::Effect::kDropsIngress},
});

Risk risk_of(const manifest::Entry& annotation) {
  constexpr std::string_view kHigh =
      "server-alias auth-tls-error-page auth-tls-match-cn auth-signin auth-url mirror-host "
      "mirror-target modsecurity-transaction-id proxy-ssl-name upstream-hash-by";
  constexpr std::string_view kMedium =
      "affinity-mode allowlist-source-range app-root auth-cache-duration auth-cache-key "
      "auth-proxy-set-headers auth-realm auth-request-redirect auth-response-headers auth-secret "
      "auth-signin-redirect-param auth-tls-secret auth-tls-verify-client canary-by-cookie "
      "canary-by-header canary-by-header-pattern canary-by-header-value cors-allow-headers "
      "cors-allow-methods cors-allow-origin cors-expose-headers custom-headers "
      "denylist-source-range fastcgi-index fastcgi-params-configmap force-ssl-redirect "
      "opentelemetry-operation-name permanent-redirect preserve-trailing-slash proxy-body-size "
      "proxy-cookie-domain proxy-cookie-path proxy-next-upstream proxy-redirect-from "
      "proxy-redirect-to proxy-ssl-ciphers proxy-ssl-secret rewrite-target session-cookie-domain "
      "session-cookie-expires session-cookie-max-age session-cookie-name session-cookie-path "
      "temporal-redirect x-forwarded-prefix";
  if (is_snippet(annotation)) return Risk::kCritical;
  if (has_word(kHigh, short_key(annotation))) return Risk::kHigh;
  return has_word(kMedium, short_key(annotation)) ? Risk::kMedium : Risk::kLow;
}

std::optional<Rejection> check_annotation(const manifest::Entry& annotation,
                                          const GlobalSettings& global) {
  const std::string& value = annotation.value.value;
  if (risk_of(annotation) > global.risk_level)
    return Rejection{&annotation, Rejection::Effect::kDropsIngress,
                     "is above the annotations-risk-level"};
  if (is_snippet(annotation) && !global.allows_snippets)
    return Rejection{&annotation, Rejection::Effect::kIgnoresAnnotation,
                     "needs allow-snippet-annotations"};
  for (const std::string& word : global.blocked_words) {
    if (value.contains(word))
      return Rejection{&annotation, Rejection::Effect::kDropsIngress,
                       "holds the blocked word " + word};
  }
  for (const auto& [names, check, effect] : kValueChecks) {
    if (value.empty() || !has_word(names, short_key(annotation))) continue;
    // Whatever the release, a value must parse.
    const bool must_parse = check == bool_value || check == number_value || check == protocol_value;
    if (!global.checks_values && !must_parse && effect != Rejection::Effect::kDeniesLocations)
      break;
    if (Fault fault = check(value)) {
      const bool only_ignores = !global.checks_values && must_parse;
      return Rejection{&annotation, only_ignores ? Rejection::Effect::kIgnoresAnnotation : effect,
                       *fault};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Rejection> check_annotations(const manifest::Object& object,
                                         const GlobalSettings& global) {
  std::vector<Rejection> rejections;
  for (const manifest::Entry& annotation : object.annotations) {
    if (!annotation.key.value.starts_with(kKeyPrefix)) continue;
    if (auto rejection = check_annotation(annotation, global))
      rejections.push_back(std::move(*rejection));
  }
  return rejections;
}

std::string_view short_key(const manifest::Entry& annotation) {
  return std::string_view(annotation.key.value).substr(kKeyPrefix.size());
}

bool is_snippet(const manifest::Entry& annotation) {
  return has_word(
      "configuration-snippet server-snippet stream-snippet auth-snippet modsecurity-snippet",
      short_key(annotation));
}

}  // namespace minke::nginx
