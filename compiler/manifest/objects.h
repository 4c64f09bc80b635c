// The Kubernetes objects that minke reads, reduced to the fields that it uses. A value that is
// absent or of the wrong type is left empty, so an invalid object still shows what it meant to do.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diag/source.h"

namespace minke::manifest {

using Text = Located<std::string>;

struct Entry {
  Text key;
  Text value;
};

// What every object has.
struct Object {
  std::string kind;
  Text api_version;
  Text name;
  bool name_is_prefix = false;  // It is the generateName, which the server will make unique.
  std::string name_space;       // Never empty, but for kinds that have none.
  std::string uid;
  std::string created;  // metadata.creationTimestamp, in UTC, so that it sorts as text.
  bool stored = false;  // It comes from an API server, directly or in a dump.
  std::vector<Entry> labels;
  std::vector<Entry> annotations;

  std::shared_ptr<const Source> source;
  Span span;  // Where the object starts.
  uint32_t last_line = 0;
  std::string helm_template;
  uint64_t content_hash = 0;  // Equal for copies that differ only in layout.
  bool invalid = false;       // It has a syntax or schema error, other than a removed API version.

  // "Ingress/shop/api", or "IngressClass/minke".
  std::string id() const;
  const Entry* annotation(std::string_view key) const;
  const Entry* label(std::string_view key) const;
};

// A Service's port, by one or the other.
struct PortRef {
  std::string name;
  int32_t number = 0;
  Span span;
};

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
  bool legacy = false;  // v1beta1: spec.backend, serviceName and servicePort.
  std::optional<Text> class_name;
  std::optional<IngressBackend> default_backend;
  std::vector<IngressRule> rules;
  std::vector<IngressTls> tls;
};

struct IngressClass : Object {
  std::string controller;
};

struct ServicePort {
  std::string name;
  int32_t port = 0;
  PortRef target;
  std::string protocol;  // "TCP" when absent.
  Text app_protocol;
};

struct Service : Object {
  std::string type;
  std::string cluster_ip;  // "None" when headless.
  std::string external_name;
  std::vector<ServicePort> ports;
};

struct EndpointPort {
  std::string name;
  int32_t port = 0;
  std::string app_protocol;
};

struct EndpointAddress {
  std::string address;
  bool ready = true;
  bool serving = true;
  bool terminating = false;
};

// Each of the addresses listens on each of the ports.
struct EndpointGroup {
  std::vector<EndpointPort> ports;
  std::vector<EndpointAddress> addresses;
};

struct EndpointSlice : Object {
  std::string service;  // From the label kubernetes.io/service-name.
  EndpointGroup group;
};

struct Endpoints : Object {
  std::vector<EndpointGroup> subsets;
};

// The values are decoded. None of them may reach any output.
struct Secret : Object {
  std::string type;
  std::optional<std::string> certificate;  // tls.crt
  std::optional<std::string> key;          // tls.key
};

// Both spellings of Kong's kinds, with their defaults filled in.
struct KongService : Object {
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
  Text kong_service;
  std::vector<Text> hosts;           // Empty: any host.
  std::vector<Text> paths;           // Empty: any path.
  std::vector<std::string> methods;  // Empty: any method.
  bool https_only = false;
  bool strip_path = true;
  bool preserve_host = false;
};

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

struct Claim : Object {
  Text class_name;
  Text address;
};

}  // namespace minke::manifest
