// KongRoute and KongService, under either of their two API groups.
#pragma once

#include "compiler/objects/objects.h"
#include "compiler/objects/shape.h"
#include "compiler/routes/front_ends.h"

namespace minke::manifest {

// Both spellings of Kong's kinds, with their defaults filled in.
struct KongService : Object {
  static constexpr std::string_view kKind = "KongService";

  Text service_name;
  Text host;  // With `port`, in place of service_name under apim.cdiscount.com.
  Located<int32_t> port;
  Text path{"/"};
  int32_t retries = 5;
  int32_t connect_timeout_ms = 60'000;
  int32_t write_timeout_ms = 60'000;
  int32_t read_timeout_ms = 60'000;
};

struct KongRoute : Object {
  static constexpr std::string_view kKind = "KongRoute";

  Text kong_service;
  std::vector<Text> hosts;           // Empty: any host.
  std::vector<Text> paths;           // Empty: any path.
  std::vector<std::string> methods;  // Empty: any method.
  bool https_only = false;
  bool strip_path = true;
  bool preserve_host = false;
};

// The "apim" spelling is that of the group apim.cdiscount.com.
Shape kong_service_shape();
Shape apim_service_shape();
void read_kong_service(const Field& root, KongService& service);
void read_apim_service(const Field& root, KongService& service);
Shape kong_route_shape();
Shape apim_route_shape();
void read_kong_route(const Field& root, KongRoute& route);
void read_apim_route(const Field& root, KongRoute& route);

}  // namespace minke::manifest

namespace minke::routes {

Declaration declare_kong_route(const manifest::KongRoute& route, const Catalog& catalog,
                               const Controller& controller);
BackendRef backend_of(const manifest::KongService& service);

}  // namespace minke::routes
