// KongService and KongRoute in both spellings, held to the rules of Kong's own schema.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "compiler/apis/kong/objects.h"
#include "compiler/objects/metadata.h"
#include "compiler/objects/names.h"
#include "compiler/yaml/limits.h"
#include "runtime/base/host_port.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

Shape kong_object_shape(Shape spec, std::initializer_list<Shape::Member> more) {
  spec.members.insert(spec.members.end(), more);
  return object_shape(spec, fields({{"kongStatus", kString},
                                    {"kongId", kString},
                                    {"serviceIdRef", kString},
                                    {"serviceRefId", kString},
                                    {"url", kString},
                                    {"createdAt", kInt64},
                                    {"updatedAt", kInt64}}));
}

Shape kong_service_shape_with(std::initializer_list<Shape::Member> target) {
  return kong_object_shape(fields({{"path", kString},
                                   {"retries", kInt32},
                                   {"connectTimeout", kInt32},
                                   {"writeTimeout", kInt32},
                                   {"readTimeout", kInt32}}),
                           target);
}

Shape kong_route_shape_with(std::string_view service) {
  return kong_object_shape(fields({{"hosts", list_of(kString)},
                                   {"paths", list_of(kString)},
                                   {"protocols", list_of(kString)},
                                   {"methods", list_of(kString)},
                                   {"stripPath", kBool},
                                   {"preserveHost", kBool}}),
                           {{service, kString}});
}

Fault kong_path(std::string_view text) {
  if (Fault fault = absolute_path(text)) return fault;
  return text.contains("//") ? "may not hold \"//\"" : Fault();
}

Fault upstream_path(std::string_view text) {
  if (Fault fault = kong_path(text)) return fault;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_alnum(text[at]) && !std::string_view(".-_~/%").contains(text[at])) {
      return "may hold only letters, digits and . - _ ~ / %";
    }
    const bool escape =
        at + 2 < text.size() && hex_value(text[at + 1]) >= 0 && hex_value(text[at + 2]) >= 0;
    if (text[at] == '%' && !escape) return "has a % without two hexadecimal digits after it";
  }
  return std::nullopt;
}

Fault upstream_host(std::string_view text) {
  if (is_ip_address(std::string(text))) return std::nullopt;
  return text.contains('*') ? "may not have a *" : host_pattern(to_lower(text));
}

Fault kong_host(std::string_view text) {
  if (text.starts_with("*.")) {
    text.remove_prefix(2);
  } else if (text.ends_with(".*")) {
    text.remove_suffix(2);
  }
  if (text.contains('*')) return "may have one *, as its whole first or last label";
  return host_pattern(to_lower(text));
}

Fault http_method(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_upper) ? Fault()
                                                              : "must be in capital letters";
}

// Kong's operator sends 0 for a timeout that is not set.
void read_timeout(const Field& field, int32_t& milliseconds) {
  const bool valid = field.check_range(0, std::numeric_limits<int32_t>::max() - 1);
  if (valid && field.int32() != 0) milliseconds = field.int32();
}

void read_service_policy(const Field& spec, KongService& service) {
  const Field path = spec["path"], retries = spec["retries"];
  if (!path.view().empty() && path.check(upstream_path)) service.path = path.text();
  if (retries.check_range(0, 32767)) service.retries = retries.int32(service.retries);
  read_timeout(spec["connectTimeout"], service.connect_timeout_ms);
  read_timeout(spec["writeTimeout"], service.write_timeout_ms);
  read_timeout(spec["readTimeout"], service.read_timeout_ms);
}

std::vector<Text> read_texts(const Field& list, TextRule rule) {
  std::vector<Text> texts;
  for (const Field& element : list.elements()) {
    element.check(rule);
    texts.push_back(element.text());
  }
  return texts;
}

bool is_https_only(const Field& protocols) {
  bool http = false, https = false;
  for (const Field& protocol : protocols.elements()) {
    protocol.check_one_of({"http", "https"});
    http |= protocol.view() == "http";
    https |= protocol.view() == "https";
  }
  return https && !http;
}

// If they are not all valid, nobody knows which were meant, and the bad route closes every method.
std::vector<std::string> read_methods(const Field& list) {
  std::vector<std::string> methods;
  bool valid = true;
  for (const Field& element : list.elements()) {
    valid &= element.check(http_method) && !element.view().empty();
    methods.push_back(element.string());
  }
  if (methods.size() > kMaxKongMethods) {
    list.report(kInvalidValue,
                fmt::format("a KongRoute may list up to {} methods", kMaxKongMethods));
    valid = false;
  }
  if (!valid) methods.clear();
  return methods;
}

// Each path is a route on each host, so a short object could ask for millions.
void limit_routes(const Field& spec, KongRoute& route) {
  if (route.hosts.size() * route.paths.size() <= kMaxKongRoutes) return;
  spec["paths"]
      .report(kInvalidValue, fmt::format("{} on {} pass the limit of {} routes for one KongRoute",
                                         plural(route.paths.size(), "path"),
                                         plural(route.hosts.size(), "host"), kMaxKongRoutes))
      .fix = "use a wildcard host, or split the object";
  route.paths.resize(std::max<size_t>(kMaxKongRoutes / route.hosts.size(), 1));
}

void read_route(const Field& spec, std::string_view service_key, KongRoute& route) {
  spec[service_key].require(dns_subdomain);
  route.kong_service = spec[service_key].text();
  route.hosts = read_texts(spec["hosts"], kong_host);
  for (Text& host : route.hosts) host.value = to_lower(host.value);
  route.paths = read_texts(spec["paths"], kong_path);
  limit_routes(spec, route);
  route.methods = read_methods(spec["methods"]);
  route.https_only = is_https_only(spec["protocols"]);
  route.strip_path = spec["stripPath"].boolean(route.strip_path);
  route.preserve_host = spec["preserveHost"].boolean(route.preserve_host);
}

}  // namespace

Shape kong_service_shape() { return kong_service_shape_with({{"serviceName", kString}}); }

Shape apim_service_shape() {
  return kong_service_shape_with({{"protocol", kString}, {"host", kString}, {"port", kInt32}});
}

void read_kong_service(const Field& root, KongService& service) {
  const Field name = root["spec"]["serviceName"];
  require_service_name(name);
  service.service_name = name.text();
  read_service_policy(root["spec"], service);
}

void read_apim_service(const Field& root, KongService& service) {
  const Field spec = root["spec"], host = spec["host"], port = spec["port"];
  host.require(upstream_host);
  service.host = {to_lower(host.view()), host.span()};
  port.check_range(0, 65535);
  service.port = {port.int32() != 0 ? port.int32() : 80, port.span()};
  if (const Field protocol = spec["protocol"];
      !protocol.view().empty() && protocol.view() != "http") {
    protocol.report_invalid("must be http: minke speaks no TLS to backends");
  }
  read_service_policy(spec, service);
}

Shape kong_route_shape() { return kong_route_shape_with("kongServiceName"); }

Shape apim_route_shape() { return kong_route_shape_with("service"); }

void read_kong_route(const Field& root, KongRoute& route) {
  const Field spec = root["spec"];
  read_route(spec, "kongServiceName", route);
  if (route.hosts.empty()) spec["hosts"].report_missing();
  if (route.paths.empty()) spec["paths"].report_missing();
  if (!spec["methods"]) route.methods = {"GET"};
  if (const Field protocols = spec["protocols"]; protocols && protocols.elements().empty()) {
    protocols.report_missing();
  }
}

void read_apim_route(const Field& root, KongRoute& route) {
  read_route(root["spec"], "service", route);
  if (route.hosts.empty() && route.paths.empty() && root["spec"]["methods"].elements().empty()) {
    root["spec"].report(kMissingField, "a KongRoute needs hosts, paths or methods");
  }
}

}  // namespace minke::manifest
