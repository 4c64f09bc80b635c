// What a route does with a request that it wins. apply.h carries it out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/model/cors.h"
#include "runtime/model/headers.h"

namespace minke {

using BackendId = uint32_t;  // An index into Table::backends.
using ActionId = uint32_t;   // An index into Table::actions.

// A text that is made of literal pieces and of parts of the request.
struct Template {
  // The numbers are stored in artifacts, like the positions in the variants below.
  enum class Part : uint8_t {
    kText,
    kScheme,
    kHost,           // In lower case, and without its port.
    kAuthority,      // The Host header as it came.
    kPath,           // As the client spelt it. In a redirect, after the redirect's PathEdit.
    kNormalPath,     // As it was matched, so with escapes decoded.
    kEscapedPath,    // The normal path, escaped again.
    kQuery,          // With its "?", or empty.
    kQueryText,      // Without its "?".
    kQueryMark,      // "?" if the query holds anything.
    kTrimmedTarget,  // The path and the query as they came, less a final slash.
    kGroup,          // What a group of Route::groups captured.
  };

  struct Piece {
    Part part = Part::kText;
    std::string text;
    uint8_t group = 0;  // From 1.

    bool operator==(const Piece&) const = default;
  };

  static Template literal(std::string_view text);

  // Keeps neighbouring texts in one piece, so that equal templates have equal pieces.
  void add(Piece piece);
  bool uses(Part part) const;
  bool empty() const { return pieces.empty(); }

  std::vector<Piece> pieces;
  std::string written;  // In the controller's own syntax, for reports.

  bool operator==(const Template& other) const { return pieces == other.pieces; }
};

struct KeepPath {
  bool operator==(const KeepPath&) const = default;
};

// Joins `prefix` and the rest of the path with one slash. If no rest is left, the result ends in a
// slash only if the request's path does; for the request "/", only if `prefix` does.
struct ReplacePrefix {
  bool strips_match = false;  // The part of the path that the route matched is taken off first.
  std::string prefix;

  bool operator==(const ReplacePrefix&) const = default;
};

struct ReplacePath {
  std::string path;

  bool operator==(const ReplacePath&) const = default;
};

// Builds a new path from the decoded one, and escapes it again.
struct BuildPath {
  Template path;
  std::optional<Template> query;  // Without its "?". It goes before the request's own.
  bool keeps_query = true;
  std::string written;     // For reports.
  std::string when_empty;  // An empty path is answered with 500, for this reason.

  bool operator==(const BuildPath&) const = default;
};

using PathEdit = std::variant<KeepPath, ReplacePrefix, ReplacePath, BuildPath>;

// A copy of this fraction of the requests goes to another backend, whose answer is ignored.
struct Mirror {
  BackendId backend = 0;
  uint32_t numerator = 1, denominator = 1;  // In lowest terms.

  bool operator==(const Mirror&) const = default;
};

// What is done with a request besides editing it and sending it on.
struct Extras {
  std::vector<Mirror> mirrors;
  std::optional<Cors> cors;
  std::vector<std::string> not_understood;  // Such as a vendor's filter. It is compared as text.

  bool operator==(const Extras&) const = default;
};

struct Edits {
  Template host;  // Empty: the client's Host is sent on.
  PathEdit path;
  HeaderEdits request, response;
  Extras extras;

  bool operator==(const Edits&) const = default;
};

// What is absent is left to the gateway's own settings. A timeout of 0 means none.
struct Timeouts {
  std::optional<uint32_t> connect_ms, write_ms, read_ms;
  std::optional<uint32_t> request_ms;  // For the whole exchange.
  std::optional<uint32_t> call_ms;     // For one call to a backend, to the end of its response.

  bool operator==(const Timeouts&) const = default;
};

struct Respond {
  uint16_t status = 0;
  std::string reason;
  HeaderEdits response;
  bool means_no_route = false;  // The controller needs a route to say that none matches.

  bool operator==(const Respond&) const = default;
};

struct Share {
  uint32_t weight = 1;  // Never 0.
  std::variant<BackendId, Respond> to;
  Edits edits;  // Made after those of its Forward. A host or a path here replaces that one's.

  bool operator==(const Share&) const = default;
};

// Each request goes to one of the shares, drawn by weight.
struct Forward {
  std::vector<Share> shares;  // Never empty.
  Edits edits;
  Timeouts timeouts;
  std::optional<uint32_t> retries;
  bool first_is_primary = false;  // Reports name the first share, and not the heaviest.

  // The share that reports name when they name only one.
  size_t main_share() const;

  bool operator==(const Forward&) const = default;
};

struct Redirect {
  uint16_t status = 302;
  Template location;
  PathEdit path;  // A BuildPath gives the whole Location, in place of `location`.
  std::string reason;
  HeaderEdits response;
  Extras extras;

  bool operator==(const Redirect&) const = default;
};

// The route surely wins its requests, but nobody can tell what it does with them.
struct Unknown {
  std::string reason;

  bool operator==(const Unknown&) const = default;
};

using Action = std::variant<Forward, Redirect, Respond, Unknown>;

Forward forward_to(BackendId backend, Edits edits = {});

// The backend of a Forward's main share.
std::optional<BackendId> backend_of(const Action& action);

// What the gateway answers itself to every request, and why. The status is 0 if it forwards.
std::pair<uint16_t, std::string_view> answer_of(const Action& action);

// The edit of the whole action, without those of its shares.
const PathEdit& path_edit_of(const Action& action);

// Whether one of its templates takes a part from Route::groups.
bool uses_groups(const Action& action);

}  // namespace minke
