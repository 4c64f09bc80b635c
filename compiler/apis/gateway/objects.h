// The objects of Gateway API, with the defaults of their CRDs filled in.
#pragma once

#include <optional>
#include <variant>

#include "compiler/objects/field.h"
#include "runtime/model/action.h"

namespace minke::gateway {

using manifest::Text;

inline constexpr std::string_view kGroup = "gateway.networking.k8s.io";

// A field that minke does not act on, kept so that it can be shown and compared.
struct Opaque {
  std::string field;  // "spec.infrastructure"
  Text text;          // Its value, on one line.
};

struct Resource : manifest::Object {
  int64_t generation = 1;
  std::vector<Opaque> opaque;
};

// One object's reference to another.
struct Reference {
  std::string group;
  std::string kind;
  std::string name_space;  // The referrer's own, if none is written.
  Text name;
  Text section;
  Located<int32_t> port;  // 0: none.
  bool names_namespace = false;

  bool is(std::string_view wanted_group, std::string_view wanted_kind) const {
    return group == wanted_group && kind == wanted_kind;
  }
  std::string short_name() const { return name_space + "/" + name.value; }
};

struct GatewayClass : Resource {
  static constexpr std::string_view kKind = "GatewayClass";

  std::string controller;
  std::optional<Reference> parameters;
};

// The namespaces whose routes a listener admits, or whose ListenerSets a Gateway does.
struct Admission {
  enum class From : uint8_t { kNone, kSame, kAll, kSelector };

  struct Requirement {
    std::string key;
    bool negated = false;
    std::optional<std::vector<std::string>> values;  // Absent: the label only has to exist.
  };

  From from = From::kNone;
  std::vector<Requirement> selector;
};

struct ListenerSpec {
  Text name;
  Text hostname;
  Located<int32_t> port;
  Text protocol;
  bool passthrough = false;
  std::vector<Reference> certificates;
  Admission namespaces;
  std::vector<Reference> kinds;  // Only their groups and kinds count. The name has the place.
};

// A Gateway or a ListenerSet.
struct ListenerOwner : Resource {
  std::vector<ListenerSpec> listeners;
};

struct ClientCheck {
  std::string field;
  std::vector<Reference> authorities;
  bool is_optional = false;
};

struct Gateway : ListenerOwner {
  static constexpr std::string_view kKind = "Gateway";

  struct Address {
    Text type;
    std::string value;
  };

  Text class_name;
  std::vector<Address> addresses;
  std::optional<Reference> parameters;
  Admission listener_sets;
  std::optional<Reference> backend_certificate;
  std::map<int32_t, std::optional<ClientCheck>> client_checks;  // By port. 0 is the default.
  bool is_default = false;  // It takes the routes that ask for default Gateways.
};

struct ListenerSet : ListenerOwner {
  static constexpr std::string_view kKind = "ListenerSet";

  Reference parent;
};

struct ValueMatch {
  std::string name;
  Text value;
  bool is_regex = false;
};

struct Match {
  enum class Type : uint8_t { kExact, kPrefix, kRegex };

  Span span;
  Type type = Type::kPrefix;
  Text path{"/"};
  std::string method;
  std::string grpc_service, grpc_method;  // In place of the path.
  std::vector<ValueMatch> headers, query;
};

struct HeaderFilter {
  bool on_response = false;
  HeaderEdits edits;
  std::string repeated;  // A name that it has two actions for.
};

struct PathChange {
  bool is_prefix = false;
  std::string value;
};

struct RedirectFilter {
  std::string scheme, hostname;
  std::optional<PathChange> path;
  int32_t port = 0;
  int32_t status = 302;
};

struct RewriteFilter {
  std::string hostname;
  std::optional<PathChange> path;
};

struct MirrorFilter {
  Reference backend;
  int32_t numerator = 1, denominator = 1;
};

// A vendor's filter. The text is empty for one that Object::not_understood has.
struct ForeignFilter {
  std::string text;
  Reference to;
};

struct Filter {
  Span span;
  std::variant<HeaderFilter, RedirectFilter, RewriteFilter, MirrorFilter, Cors, ForeignFilter> does;
};

struct WeightedBackend {
  Reference to;
  Located<int32_t> weight{1};
  std::vector<Filter> filters;
};

struct RouteRule {
  Span span;
  std::string name;
  std::vector<Match> matches;  // Never empty.
  bool has_written_matches = false;
  std::vector<Filter> filters;
  std::vector<WeightedBackend> backends;
  std::optional<uint32_t> request_ms, backend_request_ms;
};

// What the kinds of route share. A TLSRoute's or a TCPRoute's rules have only backends.
struct AnyRoute : Resource {
  std::vector<Reference> parents;
  bool wants_default_gateways = false;
  std::vector<Text> hostnames;
  std::vector<RouteRule> rules;
};

struct HttpRoute : AnyRoute {
  static constexpr std::string_view kKind = "HTTPRoute";
};

struct GrpcRoute : AnyRoute {
  static constexpr std::string_view kKind = "GRPCRoute";
};

struct TlsRoute : AnyRoute {
  static constexpr std::string_view kKind = "TLSRoute";
};

struct TcpRoute : AnyRoute {
  static constexpr std::string_view kKind = "TCPRoute";
};

struct ReferenceGrant : Resource {
  static constexpr std::string_view kKind = "ReferenceGrant";

  std::vector<Reference> from, to;
};

struct BackendTlsPolicy : Resource {
  static constexpr std::string_view kKind = "BackendTLSPolicy";

  std::vector<Reference> targets;
  std::string hostname;
  std::vector<Reference> authorities;  // None: the well-known ones.
  std::string well_known;              // "System", or a vendor's name.
  std::vector<std::string> alternative_names;

  bool trusts_vendors_set() const { return !well_known.empty() && well_known != "System"; }
};

// Listeners select namespaces by their labels.
struct Namespace : manifest::Object {
  static constexpr std::string_view kKind = "Namespace";
};

void read_class(const manifest::Field& root, GatewayClass& object);
void read_gateway(const manifest::Field& root, Gateway& gateway);
void read_listener_set(const manifest::Field& root, ListenerSet& set);
void read_route(const manifest::Field& root, AnyRoute& route);
void read_grant(const manifest::Field& root, ReferenceGrant& grant);
void read_backend_tls_policy(const manifest::Field& root, BackendTlsPolicy& policy);

}  // namespace minke::gateway
