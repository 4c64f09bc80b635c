// The one definition of what an action does to a request. The proxy, `explain` and the prover all
// call it, so what is checked is what is served.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/model/action.h"

namespace minke {

// A request, with what its route's match found in it.
struct MatchedRequest {
  bool https = false;
  std::string_view authority;
  std::string_view host;         // From normalize_host().
  std::string_view normal_path;  // What was matched.
  std::string_view spelt_path;   // What is forwarded, if the action keeps the path.
  std::string_view query;        // With its "?", or empty.
  size_t matched = 0;            // Bytes of the normal path. Needed only if strips_match().
  std::span<const std::string_view> groups;
};

// Reuse one for many requests, and apply() stops allocating.
struct Applied {
  // Either the backend to send `host` and `target` to, or the status to answer with. An Unknown
  // action gives neither.
  std::optional<BackendId> backend;
  uint16_t status = 0;
  std::string_view reason;  // It lives as long as the action.

  std::string host;      // Empty: the client's.
  std::string target;    // The path and the query.
  std::string location;  // Of a redirect.
};

// `share` is the one that was drawn, if the action is a Forward. Header edits are the caller's to
// make, since each caller keeps headers in a form of its own.
void apply(const Action& action, size_t share, const MatchedRequest& request, Applied& out);

// Whether apply() needs MatchedRequest::matched, which costs a second run of a regex.
bool strips_match(const Action& action);

}  // namespace minke
