#include "compiler/routes/vendors.h"

#include <algorithm>
#include <array>

#include "compiler/objects/words.h"
#include "runtime/base/text.h"

namespace minke::routes {
namespace {

// The first that has a key counts. The last one's prefix is shared by several controllers.
constexpr std::array<Vendor, 18> kVendors = {{
    {"ingress-nginx", "nginx", "nginx.ingress.kubernetes.io/*",
     "auth-* *list-source-range satisfy enable-global-auth enable-modsecurity "
     "enable-owasp-core-rules modsecurity-* *-snippet",
     "canary rewrite-target use-regex app-root permanent-redirect temporal-redirect "
     "from-to-www-redirect server-alias upstream-vhost default-backend custom-http-errors "
     "backend-protocol mirror-target"},
    {"HAProxy", "haproxy", "haproxy.org/* haproxy.com/*",
     "auth-* allow-list deny-list whitelist blacklist client-ca *-snippet",
     "path-rewrite request-redirect set-host route-acl server-proto send-proxy-protocol"},
    {"HAProxy Ingress", "haproxy", "haproxy-ingress.github.io/*",
     "auth-* oauth* *list-source-range waf* config-*",
     "rewrite-target app-root redirect-to redirect-from redirect-from-regex server-alias "
     "server-alias-regex path-type backend-protocol proxy-protocol blue-green-* "
     "http-header-match*"},
    {"F5 NGINX", "f5-nginx", "nginx.org/* nginx.com/*", "basic-auth-* jwt-* policies *-snippets",
     "rewrites rewrite-target app-root path-regex grpc-services"},
    {"F5 NGINX", "f5-nginx", "appprotect.f5.com/* appprotectdos.f5.com/*", "*"},
    {"Traefik", "traefik", "traefik.ingress.kubernetes.io/*",
     "router.middlewares router.tls.options router.entrypoints auth-* whitelist-source-range",
     "router.priority router.pathmatcher service.serversscheme service.passhostheader "
     "rewrite-target app-root redirect-regex request-modifier rule-type service-weights priority"},
    {"Traefik", "traefik", "hub.traefik.io/access-control-policy", "*"},
    {"Kong", "kong", "konghq.com/* plugins.konghq.com configuration.konghq.com",
     "plugins plugins.konghq.com",
     "strip-path rewrite path methods headers.* snis host-header host-aliases preserve-host "
     "regex-priority protocol override configuration.konghq.com"},
    {"the AWS Load Balancer Controller", "alb", "alb.ingress.kubernetes.io/*",
     "auth-* jwt-validation mutual-authentication inbound-cidrs security-group* waf* web-acl-id "
     "scheme conditions.*",
     "actions.* transforms.* backend-protocol-version use-regex-path-match"},
    {"GKE", "gce",
     "cloud.google.com/backend-config beta.cloud.google.com/backend-config "
     "networking.gke.io/managed-certificates "
     "networking.gke.io/v1beta1.FrontendConfig ingress.gcp.kubernetes.io/* "
     "kubernetes.io/ingress.allow-http "
     "kubernetes.io/ingress.global-static-ip-name kubernetes.io/ingress.regional-static-ip-name",
     "backend-config"},
    {"Azure Application Gateway", "azure-application-gateway", "appgw.ingress.kubernetes.io/*",
     "waf-policy-for-path use-private-ip appgw-ssl-profile",
     "backend-path-prefix backend-hostname rewrite-rule-set* hostname-extension"},
    {"Skipper", "skipper", "zalando.org/*", "skipper-filter skipper-predicate skipper-routes",
     "backend-weights skipper-backend-protocol"},
    {"Contour", "contour", "projectcontour.io/* contour.heptio.com/*", "",
     "upstream-protocol.h2c upstream-protocol.h2"},
    {"OpenShift's router", "openshift-default", "haproxy.router.openshift.io/*",
     "ip_whitelist ip_allowlist", "rewrite-target"},
    {"APISIX", "apisix", "k8s.apisix.apache.org/*",
     "auth-* *list-source-range http-allow-methods http-block-methods enable-csrf "
     "plugin-config-name",
     "rewrite-target* use-regex http-redirect"},
    {"Higress", "higress", "higress.io/*", "auth-* *list-source-range",
     "rewrite-target destination"},
    {"Pomerium", "pomerium", "ingress.pomerium.io/*",
     "policy allowed_* allow_any_authenticated_user", "prefix_rewrite regex_rewrite_* path_regex"},
    {"another controller", "", "ingress.kubernetes.io/*",
     "auth-* *list-source-range satisfy enable-global-auth enable-modsecurity "
     "enable-owasp-core-rules modsecurity-* "
     "*-snippet allow-list deny-list whitelist blacklist client-ca oauth* waf* config-*",
     "canary rewrite-target use-regex app-root permanent-redirect temporal-redirect redirect-to "
     "redirect-regex from-to-www-redirect server-alias upstream-vhost backend-protocol protocol "
     "blue-green-*"},
}};

// GKE writes these on an Ingress to report its state, and they ask for nothing.
constexpr std::string_view kStatusNames =
    "backends url-map *forwarding-rule *target-proxy ssl-cert";

constexpr std::string_view kAllowLists =
    "whitelist-source-range allowlist-source-range allow-list whitelist ip_whitelist "
    "ip_allowlist inbound-cidrs";

// A glob has at most one star, at one end.
bool matches_glob(std::string_view glob, std::string_view text) {
  if (glob.ends_with('*')) return text.starts_with(glob.substr(0, glob.size() - 1));
  return glob.starts_with('*') ? text.ends_with(glob.substr(1)) : text == glob;
}

bool matches_any(std::string_view globs, std::string_view text) {
  while (!globs.empty()) {
    const size_t end = std::min(globs.find(' '), globs.size());
    if (matches_glob(globs.substr(0, end), text)) return true;
    globs.remove_prefix(std::min(end + 1, globs.size()));
  }
  return false;
}

std::string_view name_in(std::string_view key) { return key.substr(key.find('/') + 1); }

// Traefik reads the names of its annotations in any case.
bool is_restricting(const Vendor& vendor, std::string_view name) {
  return vendor.keys.starts_with("traefik.") ? matches_any(vendor.restricting, to_lower(name))
                                             : matches_any(vendor.restricting, name);
}

bool sounds_restricting(std::string_view key) {
  constexpr std::string_view kWords =
      "*auth authn authz authentic* authoris* authoriz* oauth* oidc saml sso ldap jwt* login mtls "
      "access acl* allow* *allowlist deny* block* *whitelist *blacklist cidr* range* internal "
      "private "
      "firewall* waf* security* policy policies plugin* middleware* *snippet *snippets";
  std::string words = to_lower(key);
  std::ranges::replace_if(words, [](char c) { return !is_alnum(c); }, ' ');
  return std::ranges::any_of(split(words, ' '),
                             [&](auto word) { return matches_any(kWords, word); });
}

// cert-manager puts "0.0.0.0/0,::/0" on every solver. To HAProxy, "!" marks an exception.
bool allows_everyone(std::string_view list) {
  std::string text(list);
  std::ranges::replace_if(text, [](char c) { return c == ' ' || c == '\n'; }, ',');
  return !text.contains('!') && std::ranges::count(split(text, ','), "0.0.0.0/0") > 0;
}

// Some keys only restrict with some values.
bool restricts_nothing(const manifest::Entry& annotation, const manifest::Object& object) {
  const std::string_view name = name_in(annotation.key.value);
  const std::string_view value = annotation.value.value;
  if (name == "scheme") return value == "internet-facing";
  if (annotation.key.value.starts_with("alb.ingress.kubernetes.io/auth-")) {
    const manifest::Entry* type = object.annotation("alb.ingress.kubernetes.io/auth-type");
    return type != nullptr && type->value.value == "none";
  }
  return matches_any("enable-* use-private-ip", name) && value == "false";
}

bool asks_for_backend_tls(const manifest::Entry& annotation) {
  const std::string_view name = name_in(annotation.key.value);
  const auto value_is = [&](std::string_view globs) {
    return matches_any(globs, to_lower(trim(annotation.value.value)));
  };
  if (matches_any("backend-protocol protocol service.serversscheme", name))
    return value_is("https grpcs h1-ssl h2-ssl");
  if (matches_any("ssl-passthrough secure-backends server-ssl", name)) return value_is("true");
  return matches_any("ssl-services upstream-protocol.tls", name);
}

// Whether the value asks for what minke does anyway.
bool reroutes_nothing(const manifest::Entry& annotation) {
  const std::string value = to_lower(trim(annotation.value.value));
  if (matches_any("preserve-host service.passhostheader", name_in(annotation.key.value)))
    return value == "true";
  return value.empty() || matches_any("false f 0 http auto_http http1 h1", value);
}

}  // namespace

const Vendor* vendor_of(std::string_view key) {
  const auto* const found = std::ranges::find_if(
      kVendors, [&](const auto& known) { return matches_any(known.keys, key); });
  if (found == kVendors.end()) return nullptr;
  return found == &kVendors.back() && matches_any(kStatusNames, name_in(key)) ? nullptr : found;
}

const Vendor* vendor_of_class(std::string_view name) {
  const auto* const found = std::ranges::find(kVendors, name, &Vendor::usual_class);
  return found != kVendors.end() && !name.empty() ? found : nullptr;
}

const Vendor* annotating_vendor(const manifest::Object& object) {
  const Vendor* first = nullptr;
  for (const manifest::Entry& annotation : object.annotations) {
    const Vendor* known = vendor_of(annotation.key.value);
    if (known != nullptr && (first == nullptr || known < first)) first = known;
  }
  return first;
}

AnnotationKind kind_of(const manifest::Entry& annotation, const manifest::Object& object) {
  const Vendor* known = vendor_of(annotation.key.value);
  if (known == nullptr) return AnnotationKind::kNone;
  const std::string_view name = name_in(annotation.key.value);
  if (is_restricting(*known, name)) {
    if (matches_any(kAllowLists, name) && allows_everyone(annotation.value.value))
      return AnnotationKind::kNone;
    if (!restricts_nothing(annotation, object)) return AnnotationKind::kRestrictAccess;
  }
  if (asks_for_backend_tls(annotation)) return AnnotationKind::kBackendTls;
  return matches_any(known->rerouting, name) && !reroutes_nothing(annotation)
             ? AnnotationKind::kReroute
             : AnnotationKind::kOther;
}

bool may_restrict_access(const manifest::Entry& annotation) {
  const Vendor* known = vendor_of(annotation.key.value);
  return known != nullptr ? is_restricting(*known, name_in(annotation.key.value))
                          : sounds_restricting(annotation.key.value);
}

bool has_foreign_annotation(const manifest::Object& object, std::string_view names) {
  return std::ranges::any_of(object.annotations, [&](const manifest::Entry& annotation) {
    return matches_any(names, name_in(annotation.key.value)) &&
           vendor_of(annotation.key.value) != nullptr;
  });
}

std::string own_balancer(const manifest::Object& ingress, std::string_view class_name,
                         std::string_view controller) {
  const bool is_alb = controller == vendor_of_class("alb")->name ||
                      has_word("alb ingress.k8s.aws/alb eks.amazonaws.com/alb", controller);
  const bool is_gce = controller == vendor_of_class("gce")->name ||
                      has_word("gce k8s.io/ingress-gce", controller) ||
                      class_name == "gce-internal";
  if (!is_alb && !is_gce) return "";
  const manifest::Entry* group = ingress.annotation("alb.ingress.kubernetes.io/group.name");
  if (is_alb && group != nullptr && !group->value.value.empty())
    return "that of the group " + group->value.value;
  return "that of " + ingress.id();
}

}  // namespace minke::routes
