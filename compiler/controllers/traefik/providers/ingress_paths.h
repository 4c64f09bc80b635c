// What the two providers of Ingresses share.
#pragma once

#include "compiler/apis/ingress/objects.h"
#include "compiler/controllers/traefik/routers.h"

namespace minke::traefik {

struct IngressPath {
  const std::string& host;
  const routes::PathRule& rule;
  manifest::PathType type;
  size_t number;  // Within its host's rule.
};

// Null if the object is of another kind.
inline const manifest::Ingress* as_ingress(const routes::Declaration& declaration) {
  return declaration.object->kind == manifest::Ingress::kKind
             ? static_cast<const manifest::Ingress*>(declaration.object)
             : nullptr;
}

inline std::vector<IngressPath> paths_of(const routes::Declaration& declaration) {
  std::vector<IngressPath> paths;
  // An object that is over one of minke's own limits has only stand-ins.
  if (!declaration.passed_limit.empty()) return paths;
  for (const manifest::IngressRule& rule : as_ingress(declaration)->rules) {
    for (size_t i = 0; i < rule.paths.size(); ++i)
      paths.push_back({rule.host.value, declaration.paths[paths.size()], rule.paths[i].type, i});
  }
  return paths;
}

// Makes it stand for the Ingress's default backend.
inline void place_at_default(const routes::Declaration& declaration, Router& router) {
  router.is_default = true;
  router.at = {"", declaration.default_backend->name.span,
               as_ingress(declaration)->legacy ? "spec.backend" : "spec.defaultBackend"};
}

// Either may be empty.
inline std::string both_rules(const std::string& host, const std::string& path) {
  return host + (host.empty() || path.empty() ? "" : " && ") + path;
}

}  // namespace minke::traefik
