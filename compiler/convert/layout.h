// Which listeners a table needs, and which route objects hold its rules.
#pragma once

#include <map>
#include <set>

#include "compiler/convert/target.h"

namespace minke::convert {

struct PlannedListener {
  Transport transport = Transport::kHttp;
  uint16_t port = 80;
  std::string host;
  std::optional<ObjectName> secret;
  std::optional<uint32_t> certified_by;  // The origin that asks for that certificate.
  std::set<std::string> namespaces;      // Of its routes.

  // The writer fills these in, unless the Gateway exists. One that is not in the input has no name.
  std::string name;
  std::string owner_kind;
  ObjectName owner;
};

struct PlannedRoute {
  enum class Kind : uint8_t { kHttp, kGrpc, kTls, kTcp };

  Kind kind = Kind::kHttp;
  uint32_t origin = 0;
  std::string name_space;
  std::vector<std::string> hosts;
  std::set<uint32_t> listeners;
  std::vector<Rule> rules;  // A stream has one, for its backends.
  bool is_only_plain = false;
};

struct Layout {
  std::vector<PlannedListener> listeners;
  std::vector<PlannedRoute> routes;  // By origin, and within the limits of one object.
  std::set<Gap> gaps;
  std::map<uint32_t, std::set<std::string>> dead;  // By origin, the paths that no request reaches.
};

// `table` is the source's, or its closed form.
Layout lay_out(const Table& table, const routes::Catalog& catalog, const Target& target,
               const std::optional<ObjectName>& default_certificate);

}  // namespace minke::convert
