// What one routing object asks for, in terms that every kind shares. Each kind has a front end that
// makes one of these, and selection, lint and the table builder read nothing else.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/objects/kind.h"
#include "compiler/objects/objects.h"
#include "runtime/model/table.h"

namespace minke::routes {

// A written value, with its path as the API server spells it.
struct Written {
  std::string value;
  Span span;
  std::string path;
};

// Where a route is written.
Written written_at(const Route& route);

struct BackendRef {
  // Where it is written: the routing object, or another that it names.
  const manifest::Object* holder = nullptr;
  std::string name_space;
  Written name;
  manifest::PortRef port;  // With neither name nor number: the Service's default port.
  std::string port_field;
  uint16_t usual_port = 0;  // Tried first for the default, and assumed when there is no Service.
  bool external = false;    // `name` is a host, and no Service.
  std::string resource;     // "Kind/name", in place of a Service.

  // Equal for references that resolve alike.
  std::string key() const;
};

struct HostRule {
  HostKind kind = HostKind::kAny;
  Written name;
};

// Routes of the second kind come after the others: regexes first, then the longest prefix.
enum class Ordering { kByProfile, kRegexesFirst };

struct PathRule {
  uint32_t host = 0;  // Index into Declaration::hosts.
  Written path;
  Pattern pattern;
  std::string regex_error;  // If RE2 refuses the pattern.
  BackendRef backend;
};

struct TlsRule {
  std::vector<Written> hosts;  // Empty: the object's hosts.
  Written secret;              // Empty: the gateway's default certificate.
  std::string name_space;      // Of the Secret, if it is not the object's own.
};

struct StreamRule {
  StreamMode mode = StreamMode::kTcp;
  Written listens_on;  // The SNI name, or the port for plain TCP.
  uint16_t port = 0;
  Written secret;
  BackendRef backend;
};

// It points into the Catalog that it was made from.
struct Declaration {
  const manifest::Object* object = nullptr;
  std::string class_name;
  bool has_own_class = false;  // Its class is one that minke serves unless told otherwise.
  std::optional<Written> written_class;  // Absent if the class is a default, or its Claim's.
  Written claim;
  std::optional<int64_t> priority;

  std::vector<HostRule> hosts;  // The object is in the set of each, with paths or not.
  std::vector<PathRule> paths;
  std::optional<BackendRef> default_backend;
  std::vector<TlsRule> tls;
  std::optional<StreamRule> stream;
  std::vector<BackendRef> rule_backends;  // Of a kind whose controller reads its rules itself.
  size_t rule_matches = 0;                // Of such a kind.

  // These hold for all of its paths.
  Ordering ordering = Ordering::kByProfile;
  Conditions conditions;
  std::shared_ptr<const Forward> forward;  // Without its shares. Null: nothing is changed.
  bool https_only = false;
  bool host_of_backend = false;  // Send the backend's name as Host.
  bool needs_backend = false;    // Without its Service it is left out of the table, and is no 503.
  std::optional<Written> missing_holder;  // The object that should hold its backend is not there.

  // The limit on one object that it passes, if any. Its paths are then cheap stand-ins.
  std::string passed_limit;

  // Those of its paths, its default, its stream and its rules.
  std::vector<const BackendRef*> backends() const;
};

}  // namespace minke::routes
