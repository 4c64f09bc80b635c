// A short name for what a change is about. Users name these in --accept, so they never change.
#pragma once

#include <array>

#include "runtime/model/outcome.h"

namespace minke::prove {

// A change that has several of these gets the first.
enum class Cause : uint8_t {
  kOddPaths,
  kControllerEndpoints,
  kWildcardDepth,
  kLetterCase,
  kRefused,
  kStream,
  kListener,
  kClientCertificate,
  kNoRouteStatus,
  kNewRoute,
  kLostRoute,
  kHttpsRedirect,
  kRedirect,
  kStatus,
  kBackend,
  kShares,
  kFilters,
  kBackendTls,
  kTimeouts,
  kRewrite,
  kHeaders,
  kRedirectQuery,
  kRedirectSlash,
};

// The two outcomes of the request must differ. It never gives the first four causes, which depend
// on more than the outcomes.
Cause cause_of(const Request& request, const Outcome& before, const Outcome& after);

// Whether another request to the same two routes might show a weightier cause.
inline bool may_hide_another(Cause cause) { return cause > Cause::kRewrite; }

}  // namespace minke::prove

namespace minke {

template <>
inline constexpr auto kEnumNames<prove::Cause> =
    enum_names("odd-paths", "controller-endpoints", "wildcard-depth", "letter-case", "refused",
               "stream", "listener", "client-certificate", "no-route-status", "new-route",
               "lost-route", "https-redirect", "redirect", "status", "backend", "shares", "filters",
               "backend-tls", "timeouts", "rewrite", "headers", "redirect-query", "redirect-slash");

}  // namespace minke
