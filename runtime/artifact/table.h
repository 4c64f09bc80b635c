// The route model: what an artifact says, as plain data. Every kind of object compiles to this, and
// nothing that reads it knows one kind from another.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/artifact/enums.h"
#include "runtime/artifact/pattern.h"
#include "runtime/base/host_port.h"

namespace minke {

// The object that a route, certificate or stream came from.
struct Origin {
  std::string kind;
  std::string name_space;
  std::string name;
  std::string file;
  uint32_t line = 0;
  std::optional<int64_t> priority;
  std::string created;  // Only under ingress-nginx, which orders by it. Empty: undated.

  std::string short_name() const { return name_space + "/" + name; }
  std::string id() const { return kind + "/" + short_name(); }
  bool operator==(const Origin&) const = default;
};

// A value's place in its origin's file.
struct Place {
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 0;

  bool operator==(const Place&) const = default;
};

struct Backend {
  std::string name_space;
  std::string name;
  std::string port;  // Its number where that is known, else its name. Empty: the Service's default.
  Protocol protocol = Protocol::kHttp1;
  AddressSource source = AddressSource::kNone;
  std::vector<HostPort> endpoints;  // None: its routes answer 503.

  std::string id() const { return name_space + "/" + name + (port.empty() ? "" : ":" + port); }
  bool operator==(const Backend&) const = default;
};

// How a request is forwarded. What is absent is left to the gateway's own settings.
struct Policy {
  bool strip_path = false;  // Remove the part of the path that matched.
  bool https_only = false;  // A plain request gets 426.
  std::string path_prefix;  // Put before the path.
  std::string host;         // Sent in place of the client's Host.
  std::optional<uint32_t> retries;
  std::optional<uint32_t> connect_timeout_ms;
  std::optional<uint32_t> write_timeout_ms;
  std::optional<uint32_t> read_timeout_ms;

  auto operator<=>(const Policy&) const = default;
};

// A second backend that takes a share of a route's requests. The first rule that applies decides.
struct Canary {
  uint32_t backend = 0;
  uint32_t origin = 0;
  std::string header;
  std::string header_value;
  std::string header_pattern;
  std::string cookie;
  uint32_t weight = 0;
  uint32_t weight_total = 100;

  bool operator==(const Canary&) const = default;
};

// What ingress-nginx does at a route, and minke's proxy cannot. No artifact holds any. `redirect`
// and `rewrite_target` may have nginx's variables in them.
struct Effects {
  std::string location;       // As nginx.conf has it: "= /a", "/a/" or "~* ^/a".
  std::string redirect;       // The Location that goes with the route's status.
  bool drops_slash = false;   // $request_uri loses a final slash, in a redirect to https too.
  std::string rewrite_regex;  // Gives $1 to $9.
  std::string rewrite_target;
  std::optional<Canary> canary;

  // Why the outcome cannot be told. The route's pattern may then match more than nginx would, so it
  // proves nothing about the routes after it.
  std::string unknown;
  std::string caveat;  // How undated objects decide the outcome.

  bool operator==(const Effects&) const = default;
};

// Routes of one set with the same origin and field stand for one written path.
struct Route {
  Pattern pattern;
  std::vector<std::string> methods;  // Sorted. Empty: any.

  std::optional<uint32_t> backend;
  uint16_t status = 0;  // Answered by the gateway itself, if not 0.
  std::string note;     // Why it is.
  uint32_t policy = 0;

  uint32_t origin = 0;
  std::string path;  // As written.
  std::string field;
  Place place;
  Criterion after = Criterion::kWritten;  // What puts it after the route before it.

  uint32_t effects = 0;
  // ingress-nginx adds it, and it stands for no written path. If its place has no line, no object
  // has a part in it, and `origin` means nothing.
  bool implicit = false;

  bool takes(std::string_view method) const;
  bool operator==(const Route&) const = default;
};

// The routes of one host pattern. The first that matches wins.
struct Set {
  HostKind kind = HostKind::kAny;
  std::string host;  // As written, such as "*.example.com". Empty for the hostless set.
  std::vector<Route> routes;
  std::string note;  // Under ingress-nginx: whose alias it is, and why its paths are regexes.

  bool operator==(const Set&) const = default;
};

// ingress-nginx's `server-alias: ~regex`. The hosts that it matches get the set of `server`.
struct HostRegex {
  std::string regex;
  std::string server;
  uint32_t origin = 0;
  Place place;

  bool operator==(const HostRegex&) const = default;
};

// A reason for nginx to refuse the whole configuration.
struct Refusal {
  std::string reason;
  std::string fix;
  uint32_t origin = 0;
  std::string field;
  Place place;

  bool operator==(const Refusal&) const = default;
};

struct Certificate {
  std::string host;  // A name, a wildcard of one label, or empty for any name.
  std::string name_space;
  std::string secret;
  uint32_t origin = 0;

  bool operator==(const Certificate&) const = default;
};

// Bytes relayed without looking for HTTP in them.
struct Stream {
  StreamMode mode = StreamMode::kTcp;
  std::string host;                 // The SNI name, under TLS.
  uint16_t port = 0;                // The port to listen on, for plain TCP.
  std::string secret;               // In the origin's namespace, when TLS is terminated.
  std::optional<uint32_t> backend;  // None: connections are closed.
  uint32_t origin = 0;
  Place place;

  bool operator==(const Stream&) const = default;
};

struct Table {
  Profile profile = Profile::kMinke;
  std::string address;  // From a Claim: an IP address, perhaps with a port.
  std::vector<Set> sets;
  std::vector<Origin> origins;
  std::vector<Backend> backends;
  std::vector<Policy> policies{Policy{}};
  std::vector<Certificate> certificates;  // One for a host.
  std::vector<Stream> streams;

  // Only under ingress-nginx.
  std::vector<Effects> effects{Effects{}};
  std::vector<HostRegex> host_regexes;  // In the order of trying.
  std::vector<Refusal> refusals;        // With any, no request has an outcome.

  size_t route_count() const;

  // "teams/api.yaml:11"
  std::string where(const Route& route) const;

  // "shop/v2:80 takes header X-Canary: always, else 10% of requests"
  std::string describe(const Canary& canary) const;

  // Equal for routes, of any tables, whose effects do the same to a request. Empty if they do
  // nothing.
  std::string effects_key(const Route& route) const;

  bool operator==(const Table&) const = default;
};

}  // namespace minke
