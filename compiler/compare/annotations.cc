#include "compiler/compare/annotations.h"

#include <algorithm>

#include "compiler/objects/words.h"
#include "compiler/routes/annotations.h"
#include "compiler/routes/vendors.h"
#include "runtime/base/text.h"

namespace minke::compare {
namespace {

namespace cause = routes::cause;
using routes::Controller;

bool is_under(std::string_view key, std::initializer_list<std::string_view> domains) {
  const std::string_view domain = key.substr(0, key.find('/'));
  return std::ranges::any_of(domains, [&](std::string_view wanted) {
    return domain == wanted ||
           (domain.ends_with(wanted) && domain[domain.size() - wanted.size() - 1] == '.');
  });
}

bool is_for_certificates(std::string_view key) {
  return is_under(key, {"cert-manager.io", "certmanager.k8s.io"}) ||
         key == "kubernetes.io/tls-acme";
}

// Deploy tools, dashboards and people write these for themselves. minke's own are in the table.
bool is_for_no_controller(std::string_view key) {
  return !key.contains('/') || routes::own_annotation_name(key) || key == routes::kClassKey ||
         key == "kubernetes.io/description" || key == "kubernetes.io/change-cause" ||
         key.starts_with("ingress.kubernetes.io/") ||  // What is left of these is GKE's status.
         is_under(key, {"kubectl.kubernetes.io", "config.kubernetes.io", "config.k8s.io",
                        "app.kubernetes.io", "helm.sh", "argoproj.io", "fluxcd.io", "kapp.k14s.io",
                        "werf.io", "skaffold.dev", "cattle.io", "prometheus.io", "checksum",
                        "backstage.io", "gethomepage.dev", "hajimari.io", "forecastle.stakater.com",
                        "reloader.stakater.com", "gateway.networking.k8s.io"});
}

bool may_read(const Controller& controller, bool is_same_controller, std::string_view key) {
  if (const routes::Vendor* vendor = routes::vendor_of(key)) {
    if (is_same_controller || controller.model == Controller::Model::kSpecOnly) return true;
    return !controller.is_own() && vendor->usual_class == controller.usual_class;
  }
  if (is_for_no_controller(key) || is_for_certificates(key) || asks_for_dns(key)) return false;
  return controller.model == Controller::Model::kSpecOnly ||
         (is_same_controller && contains_any(key, {"ingress", "gateway", "route"}));
}

}  // namespace

std::string_view cause_of(const manifest::Entry& annotation) {
  const std::string_view key = annotation.key.value, name = key.substr(key.find('/') + 1);
  if (routes::may_restrict_access(annotation)) return cause::kAccess;
  if (contains_any(name, {"protocol", "ssl-passthrough", "serversscheme", "proxy-ssl"}))
    return cause::kProtocol;
  const bool is_tuning =
      contains_any(name, {"buffer", "body-size", "temp-file-size", "read-timeout", "send-timeout",
                          "connect-timeout", "idle-timeout"});
  return is_tuning                                                     ? cause::kTuning
         : contains_any(name, {"timeout", "retries", "next-upstream"}) ? cause::kTimeouts
                                                                       : cause::kAnnotation;
}

bool asks_for_certificate(std::string_view key) {
  return is_for_certificates(key) && !key.contains("/http01-");
}

bool asks_for_dns(std::string_view key) { return key.starts_with("external-dns."); }

void add_annotations(const manifest::Object& object, const Controller& controller,
                     bool is_same_controller, routes::Settings& settings) {
  for (const manifest::Entry& annotation : object.annotations) {
    const std::string& key = annotation.key.value;
    if (!may_read(controller, is_same_controller, key) ||
        (controller.models_annotation != nullptr && controller.models_annotation(key))) {
      continue;
    }
    settings[key] = {std::string(trim(annotation.value.value)), cause_of(annotation), object.id()};
  }
}

void add_helpers_annotations(const manifest::Object& object, routes::Settings& settings) {
  for (const auto& [key, value] : object.annotations) {
    if (is_for_certificates(key.value))
      settings[key.value] = {value.value, cause::kCertificate, object.id()};
    if (asks_for_dns(key.value))
      settings[key.value] = {value.value, cause::kAnnotation, object.id()};
  }
}

}  // namespace minke::compare
