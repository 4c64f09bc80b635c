#pragma once

#include "runtime/model/table.h"

namespace minke {

// What a backend is sent.
struct Upstream {
  std::string host;
  std::string path;
  std::string query;  // With its "?", or empty.
  Headers headers;    // After the edits. The gateway's own X-Forwarded-* are left out.

  bool operator==(const Upstream&) const = default;
};

// A request's fate. Its pointers lead into the table.
struct Outcome {
  enum class Kind : uint8_t {
    kAnswered,   // By the gateway itself, with `status`. A redirect has a `location` too.
    kForwarded,  // To `backend`, as `upstream`.
    kRelayed,    // The connection goes through `stream`, and no route is tried.
    kClosed,     // No listener takes the connection.
    kRefused,    // The controller's proxy refuses the whole configuration.
    kUnknown,
  };

  Kind kind = Kind::kAnswered;
  const Route* route = nullptr;
  const Backend* backend = nullptr;  // Also the one that an answered request was meant for.
  const Stream* stream = nullptr;
  std::optional<Upstream> upstream;
  uint16_t status = 0;
  std::string reason;  // For any kind but kForwarded and kRelayed.
  std::string location;
  HeaderEdits request_edits, response_edits;
  Extras extras;
  std::vector<const Backend*> mirrors;  // The backend of each of extras.mirrors.
  Timeouts timeouts;
  const ClientValidation* clients = nullptr;  // Of its listener.
  std::string caveat;                         // How undated objects decide this.

  // If the request may go several ways, each of them. The members above are then the main one's.
  std::vector<Outcome> shares;
  uint32_t weight = 1;

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_unknown() const { return is(Kind::kUnknown); }
};

}  // namespace minke
