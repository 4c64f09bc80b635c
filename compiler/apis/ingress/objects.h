// Ingress and IngressClass, in today's version and in v1beta1.
#pragma once

#include "compiler/objects/objects.h"
#include "compiler/objects/shape.h"
#include "compiler/routes/front_ends.h"

namespace minke::manifest {

struct IngressBackend {
  Text service;
  PortRef port;
  std::string resource;  // "Kind/name", in place of a Service.
  Span span;
};

enum class PathType { kExact, kPrefix, kImplementationSpecific };

struct IngressPath {
  Text path;  // When absent, the span is the entry's.
  PathType type = PathType::kImplementationSpecific;
  IngressBackend backend;
};

// Lists keep one element for each that was written, so that an index gives the field's path.
struct IngressRule {
  Text host;
  std::vector<IngressPath> paths;
};

struct IngressTls {
  std::vector<Text> hosts;
  Text secret;
};

struct Ingress : Object {
  static constexpr std::string_view kKind = "Ingress";

  bool legacy = false;  // v1beta1: spec.backend, serviceName and servicePort.
  std::optional<Text> class_name;
  std::optional<IngressBackend> default_backend;
  std::vector<IngressRule> rules;
  std::vector<IngressTls> tls;
};

Shape ingress_shape();
Shape legacy_ingress_shape();
void read_ingress(const Field& root, Ingress& ingress);

// How to write a v1beta1 Ingress in v1.
std::string ingress_migration(const Field& root);

Shape ingress_class_shape();
void read_ingress_class(const Field& root, IngressClass& ingress_class);

// The apiGroup, kind and name of a resource backend or of a class's parameters.
void validate_object_reference(const Field& reference);

}  // namespace minke::manifest

namespace minke::routes {

Declaration declare_ingress(const manifest::Ingress& ingress, const Catalog& catalog,
                            const Controller& controller);

}  // namespace minke::routes
