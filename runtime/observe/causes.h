#pragma once

#include "runtime/proxy/observer.h"

namespace minke::observe {

// As opposed to the client's, or to a decision of the gateway.
constexpr bool is_backend_fault(proxy::Cause cause) {
  return cause >= proxy::Cause::kResolveFailed && cause <= proxy::Cause::kBadResponse;
}

// What counts as an error: a 5xx, or a response that its backend cut short.
constexpr bool is_error(int status, proxy::Cause cause) {
  return status >= 500 || is_backend_fault(cause);
}

}  // namespace minke::observe
