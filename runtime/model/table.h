// The route model: what a gateway does, as plain data. Every kind of object and every controller
// compiles to this, and nothing that reads it knows one from another.
//
// A request goes: port and host -> Listener -> its Sets for the host -> the first Route that
// matches -> the first Branch that holds, or else the route's own Action.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/host_port.h"
#include "runtime/base/json_fwd.h"
#include "runtime/model/action.h"
#include "runtime/model/condition.h"
#include "runtime/model/enums.h"
#include "runtime/model/pattern.h"
#include "runtime/model/semantics.h"

namespace minke {

struct Procedure;

// The object that a route, certificate or stream came from.
struct Origin {
  std::string kind;
  std::string name_space;
  std::string name;
  std::string file;
  uint32_t line = 0;
  std::optional<int64_t> priority;
  std::string created;  // Set by the controllers that order by it. Empty: undated.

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

// How the gateway speaks TLS to a backend. Objects are named as "Kind/namespace/name".
struct BackendTls {
  std::string server_name;
  std::vector<std::string>
      alternative_names;                 // If any, its certificate needs one of these instead.
  std::vector<std::string> authorities;  // None: the system's.
  std::string client_certificate;

  bool operator==(const BackendTls&) const = default;
};

struct Backend {
  std::string name_space;
  std::string name;
  std::string port;  // Its number where that is known, else its name. Empty: the Service's default.
  Protocol protocol = Protocol::kHttp1;
  AddressSource source = AddressSource::kNone;
  std::vector<HostPort> endpoints;  // None: its routes answer 503.
  std::optional<BackendTls> tls;

  std::string id() const { return name_space + "/" + name + (port.empty() ? "" : ":" + port); }
  bool operator==(const Backend&) const = default;
};

// Another action for some of a route's requests, such as those over plain HTTP, or those that ask
// for a canary. It changes what the route does, and never whether the route wins.
struct Branch {
  Conditions when;
  ActionId action = 0;
  bool after_path_edit = false;  // If the route's own edit refuses the path, that answer stands.

  bool operator==(const Branch&) const = default;
};

// One row of a table. Routes of one set with the same origin and field stand for one written path.
struct Route {
  // Which requests it matches.
  Pattern pattern;
  Conditions conditions;

  // Why nobody can tell which requests it matches, or what it does. The pattern is then only an
  // upper bound, and proves nothing about the routes after it.
  std::string unknown;

  // What it does with them.
  std::vector<Branch> branches;
  ActionId action = 0;
  std::string groups;  // A regex, not anchored, whose groups in the path its templates use.
  std::shared_ptr<const Procedure> procedure;  // For what the members above cannot say.

  // Where it came from.
  uint32_t origin = 0;
  std::string path;  // As written.
  std::string field;
  Place place;
  uint8_t after = 0;  // The step of Semantics::order that puts it after the route before it.

  // The controller adds it, and it stands for no written path. If its place has no line, no object
  // has a part in it, and `origin` means nothing.
  bool implicit = false;

  // These are only for reports, and are in the controller's own words.
  std::string location;                // As the controller's configuration has it: "= /a".
  std::string caveat;                  // How undated objects decide the outcome.
  std::shared_ptr<const Json> canary;  // The annotations that its branches and shares came from.

  bool takes(std::string_view method) const;
  bool is_built_in() const { return implicit && place.line == 0; }

  // Whether it asks for more than a path and a method.
  bool is_conditional() const;

  bool operator==(const Route&) const = default;
};

// The routes of one host pattern on one listener. The first that matches wins. The pattern matches
// no host that the listener's does not.
struct Set {
  HostKind kind = HostKind::kAny;
  std::string host;  // As written, such as "*.example.com". Empty for the hostless set.
  std::vector<Route> routes;
  std::string note;  // For reports, such as whose alias it is.
  uint32_t listener = 0;

  bool operator==(const Set&) const = default;
};

inline constexpr uint16_t kAnyPort = 0;

// How a listener checks the certificates of clients.
struct ClientValidation {
  std::vector<std::string> authorities;  // As "Kind/namespace/name".
  bool is_optional = false;              // A client without a valid one is served too.

  bool operator==(const ClientValidation&) const = default;
};

// Of a port's listeners, the one with the most specific host takes a request, and only its sets are
// tried. The default is the one listener of a table of Ingresses, which takes everything.
struct Listener {
  std::string name;  // Empty if no object describes it. Then `origin` means nothing.
  uint16_t port = kAnyPort;
  Transport transport = Transport::kHttpAndHttps;
  HostKind host_kind = HostKind::kAny;
  std::string host;
  uint32_t origin = 0;
  Place place;
  std::optional<ClientValidation> clients;

  bool takes(bool https) const;
  bool operator==(const Listener&) const = default;
};

// The hosts that the regex matches get the set of `server`, as Semantics::choose_sets lays down.
struct HostRegex {
  std::string regex;
  std::string server;
  uint32_t origin = 0;
  Place place;

  bool operator==(const HostRegex&) const = default;
};

// A reason for the controller's proxy to refuse the whole configuration.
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
  uint32_t listener = 0;

  bool operator==(const Certificate&) const = default;
};

struct StreamShare {
  uint32_t weight = 1;               // Never 0.
  std::optional<BackendId> backend;  // None: connections are closed.

  bool operator==(const StreamShare&) const = default;
};

// Bytes relayed without looking for HTTP in them.
struct Stream {
  StreamMode mode = StreamMode::kTcp;
  std::string host;                  // The SNI name, under TLS.
  uint16_t port = 0;                 // The port to listen on, for plain TCP.
  std::string secret;                // In the origin's namespace, when TLS is terminated.
  std::optional<BackendId> backend;  // None: connections are closed.
  uint32_t origin = 0;
  Place place;
  HostKind host_kind = HostKind::kExact;
  uint32_t listener = 0;
  std::vector<StreamShare> shares;  // If there are several. `backend` is then the heaviest's.

  bool operator==(const Stream&) const = default;
};

// An object that asks for a place in the table, and gets none.
struct Absentee {
  uint32_t origin = 0;
  Place place;
  std::vector<std::string> hosts;  // Those that it asks for. None: all.
  std::string reason;

  bool operator==(const Absentee&) const = default;
};

struct Table {
  const Semantics* semantics = &kMinkeSemantics;
  std::string address;  // Where the gateway is to listen: an IP address, perhaps with a port.
  std::vector<Listener> listeners{Listener{}};
  std::vector<Set> sets;
  std::vector<Action> actions;
  std::vector<Origin> origins;
  std::vector<Backend> backends;
  std::vector<Certificate> certificates;  // One for a host of a listener.
  std::vector<Stream> streams;
  std::vector<HostRegex> host_regexes;  // In the order of trying.
  std::vector<Refusal> refusals;        // With any, no request has an outcome.
  std::vector<Absentee> absentees;      // Only for reports.

  // The certificates, in PEM, of each CA that is named above. One that is absent trusts nobody.
  std::map<std::string, std::string> authorities;

  size_t route_count() const;
  ActionId add(Action action);

  // The backend of the route's own action, or null.
  const Backend* backend_of(const Route& route) const;

  // Whether the route answers every request over plain HTTP itself, and in another way than https.
  bool is_https_only(const Route& route) const;

  // "teams/api.yaml:11"
  std::string where(const Route& route) const;

  // How the two number their actions does not count.
  bool operator==(const Table& other) const;
};

// The branch of a route that answers plain HTTP with 426, and the action that it leads to.
Branch for_plain_http(ActionId action);
Respond upgrade_required();

// "as api.internal, trusting ConfigMap/shop/ca". Each is equal only for equal values.
std::string describe(const BackendTls& tls);
std::string describe(const ClientValidation& clients);

// "/api/v2 is longer than /api"
std::string longer_path(const Route& first, const Route& second);

// "set shop.example.com", or "the hostless set". `kind` is the name of a HostKind.
std::string set_heading(std::string_view kind, std::string_view host);

}  // namespace minke
