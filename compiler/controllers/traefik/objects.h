// Traefik's own kinds, in the group traefik.io. Only the fields that decide a route are checked.
#pragma once

#include "compiler/objects/kind.h"
#include "compiler/routes/declaration.h"

namespace minke::traefik {

using routes::Written;

inline constexpr std::string_view kVendor = "traefik";
inline constexpr std::string_view kClassController = "traefik.io/ingress-controller";

struct Reference {
  Written name;            // With "@provider" if another provider has it.
  std::string name_space;  // Empty: that of the object that has the reference.
};

// A Service or a TraefikService.
struct ServiceReference : Reference {
  bool is_traefik_service = false;
  manifest::PortRef port;
  std::string port_field;
  int64_t weight = 1;
  std::string scheme;
  bool passes_host = true;
  bool is_native = false;  // nativeLB or nodePortLB: Traefik looks for no endpoints.
  bool has_middlewares = false;
  std::string other_fields;  // Such as sticky and serversTransport, as text.
};

struct IngressRoute : manifest::Object {
  static constexpr std::string_view kKind = "IngressRoute";

  struct Route {
    Written match;
    int64_t priority = 0;
    std::string syntax;
    std::vector<Reference> middlewares;
    std::vector<ServiceReference> services;
  };

  Written class_name;
  std::vector<std::string> entry_points;
  std::vector<Route> routes;
  std::vector<Reference> parents;
  bool has_tls = false;
  Written secret;
  std::string tls_options, other_tls;  // As text.
};

struct Middleware : manifest::Object {
  static constexpr std::string_view kKind = "Middleware";

  std::vector<std::string> types;   // The keys of its spec. Traefik wants exactly one.
  std::string content;              // As text. It may hold a token.
  std::string content_fingerprint;  // A file and a dump give the same.

  // Each is of the types that have such a field.
  std::vector<std::string> list;  // prefixes, or stripPrefixRegex's regex.
  std::string text;               // prefix, path, regex or scheme.
  std::string replacement;        // Or redirectScheme's port.
  bool permanent = false;
  std::vector<Reference> chain;
  bool checks_hosts = false;  // A headers middleware with allowedHosts.
  std::string odd_field;      // One that changes a request's fate in a way that has no model.
};

struct TraefikService : manifest::Object {
  static constexpr std::string_view kKind = "TraefikService";

  std::vector<ServiceReference> weighted;  // Empty if it mirrors, fails over or hashes.
  std::vector<ServiceReference> others;    // Those that it then names.
  std::string other_fields;
};

std::vector<manifest::Kind> kinds();

routes::Declaration declare_ingress_route(const IngressRoute& object,
                                          const routes::Catalog& catalog,
                                          const routes::Controller& controller);

routes::BackendRef backend_of(const ServiceReference& service, const manifest::Object& holder);

}  // namespace minke::traefik
