// A rule of Gateway API, before it is given to a route object.
#pragma once

#include <string>
#include <vector>

#include "runtime/model/table.h"

namespace minke::convert {

struct PathMatch {
  enum class Type : uint8_t { kExact, kPrefix, kRegex };

  Type type = Type::kPrefix;
  std::string value;  // As a URL spells it. A prefix has no final slash, so the root's is empty.

  bool is_root() const { return type == Type::kPrefix && value.empty(); }
  bool operator==(const PathMatch&) const = default;
};

struct PathChange {
  enum class Type : uint8_t { kNone, kPrefix, kWhole };

  Type type = Type::kNone;
  std::string value;  // A prefix has no final slash.

  bool operator==(const PathChange&) const = default;
};

// What a rule does with its requests.
struct Handling {
  // A rule that closes has no backend, and Gateway API answers 500 for it.
  enum class Kind : uint8_t { kClose, kForward, kRedirect };

  Kind kind = Kind::kClose;
  PathChange path;
  std::string host;
  HeaderEdits request, response;

  // Of a redirect. An empty scheme and the port 0 are left out.
  std::string scheme;
  uint16_t port = 0;
  uint16_t status = 0;

  // Of a forward.
  std::vector<std::pair<BackendId, uint32_t>> backends;  // With their weights.
  Extras extras;
  std::optional<uint32_t> request_ms, call_ms;

  // Whether it sends the client to the same URL under https.
  bool is_upgrade() const {
    return kind == Kind::kRedirect && scheme == "https" && host.empty() && port == 0 &&
           path == PathChange();
  }
  bool operator==(const Handling&) const = default;
};

// Something that an object asks for, and that no standard object can say.
struct Gap {
  uint32_t origin = 0;
  std::string_view cause;
  std::string text;

  auto operator<=>(const Gap&) const = default;
};

// The origin of the redirect to https, which all hosts share.
inline constexpr uint32_t kSharedOrigin = UINT32_MAX;

struct Rule {
  PathMatch path;
  Conditions conditions;  // Each test is one value, or a regex that is ready to write.
  Handling does;
  uint32_t origin = 0;

  bool operator==(const Rule&) const = default;
};

// What the Gateway's implementation is known to do with regexes.
struct Dialect {
  bool has_path_regexes = false;
  bool regexes_come_first = false;  // Before prefixes.
  bool has_value_regexes = false;
};

}  // namespace minke::convert
