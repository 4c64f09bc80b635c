// The objects that every API refers to, reduced to the fields that minke uses. A value that is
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

struct Kind;

// What every object has.
struct Object {
  const Kind* type = nullptr;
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
  // It has a syntax or schema error, other than a removed API version or an experimental field.
  bool invalid = false;
  // Fields of the experimental channel or of a later release, which may change what the object
  // does. The key is a path, "spec.rules[0].retry", and the value its content, "{attempts: 3}".
  std::vector<Entry> not_understood;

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

// Objects of any kind may name one.
struct IngressClass : Object {
  static constexpr std::string_view kKind = "IngressClass";

  std::string controller;
  std::string parameters;  // "GROUP/Kind/name", if it has any.
};

struct ServicePort {
  std::string name;
  int32_t port = 0;
  PortRef target;
  std::string protocol;  // "TCP" when absent.
  Text app_protocol;
};

struct Service : Object {
  static constexpr std::string_view kKind = "Service";

  std::string type;
  std::string cluster_ip;  // "None" when headless.
  std::string external_name;
  std::vector<ServicePort> ports;
  std::string selector;   // "app=shop,tier=web", sorted.
  std::string balancing;  // Its other fields that decide which pod gets a connection, as text.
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
  static constexpr std::string_view kKind = "EndpointSlice";

  std::string service;  // From the label kubernetes.io/service-name.
  EndpointGroup group;
};

struct Endpoints : Object {
  static constexpr std::string_view kKind = "Endpoints";

  std::vector<EndpointGroup> subsets;
};

// The values are decoded. None of them may reach any output.
struct Secret : Object {
  static constexpr std::string_view kKind = "Secret";

  std::string type;
  std::optional<std::string> certificate;  // tls.crt
  std::optional<std::string> key;          // tls.key
  std::optional<std::string> authority;    // ca.crt, whose certificates are public.
  uint64_t data_hash = 0;                  // Of all its values.
};

// A controller's settings, or an authority's certificates. Its annotations are not kept.
struct ConfigMap : Object {
  static constexpr std::string_view kKind = "ConfigMap";

  // Keys that name files are left out, but for certificates (*.crt, *.ca and *.pem).
  std::vector<Entry> data;

  const Entry* find(std::string_view key) const;
};

// An address for one gateway, which objects of any kind may join.
struct Claim : Object {
  static constexpr std::string_view kKind = "Claim";

  Text class_name;
  Text address;
};

}  // namespace minke::manifest
