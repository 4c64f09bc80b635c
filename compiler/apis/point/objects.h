// IngressPoint and Claim, minke's own kinds.
#pragma once

#include "compiler/objects/objects.h"
#include "compiler/objects/shape.h"
#include "compiler/routes/front_ends.h"

namespace minke::manifest {

struct PointService {
  Text name;
  Text name_space;  // The object's own when absent.
  PortRef port;     // May be absent.
};

struct PointPath {
  Text url;
  PointService service;
};

struct PointHost {
  Text host;
  std::vector<PointPath> paths;
};

enum class TlsMode { kNone, kTermination, kPassthrough };

struct IngressPoint : Object {
  static constexpr std::string_view kKind = "IngressPoint";

  bool network = false;
  Text host;
  Located<TlsMode> tls_mode;
  Text secret;
  Text claim;
  std::optional<Text> class_name;
  std::vector<PointHost> path_map;
  std::optional<PointService> service;
  Located<int32_t> port;
};

Shape ingress_point_shape();
void read_ingress_point(const Field& root, IngressPoint& point);
Shape claim_shape();
void read_claim(const Field& root, Claim& claim);

}  // namespace minke::manifest

namespace minke::routes {

Declaration declare_point(const manifest::IngressPoint& point, const Catalog& catalog,
                          const Controller& controller);

}  // namespace minke::routes
