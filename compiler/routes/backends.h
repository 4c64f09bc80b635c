// From a Service and a port to addresses.
#pragma once

#include <string>
#include <vector>

#include "compiler/routes/backend_override.h"
#include "compiler/routes/catalog.h"
#include "compiler/routes/declaration.h"

namespace minke::routes {

struct BackendOptions {
  std::vector<BackendOverride> overrides;
  bool skip_endpoints = false;  // --endpoints service
  std::string cluster_domain = "cluster.local";

  // Only minke's gateway has to dial a Service that the input lacks.
  bool needs_port_numbers = true;

  // As ingress-nginx does: a backend may name a targetPort, which also stands in for a port that a
  // slice lacks, and is dialled on an ExternalName. Endpoints that are not ready never count.
  bool accepts_target_port = false;
};

enum class BackendProblem {
  kNone,
  kServiceMissing,  // Though the input is whole, or holds other Services.
  kPortMissing,
  kPortNameUnknown,  // The input holds no Service at all, so the name has no number.
  kNoReadyEndpoints,
};

bool asks_for_tls(std::string_view app_protocol);

struct Resolution {
  Backend backend;
  BackendProblem problem = BackendProblem::kNone;
  const manifest::Service* service = nullptr;
  const manifest::ServicePort* port = nullptr;
  const BackendOverride* overridden_by = nullptr;
  std::string app_protocol;
  bool guessed_port = false;  // The port that is dialled may not be the one that was meant.

  bool wants_tls() const { return asks_for_tls(app_protocol); }
};

// `ref` names a Service or a host, and no resource.
Resolution resolve(const BackendRef& ref, const Catalog& catalog, const BackendOptions& options);

}  // namespace minke::routes
