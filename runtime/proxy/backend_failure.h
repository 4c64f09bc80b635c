// What it means for a try if its stream to the backend fails.
#pragma once

#include "runtime/http/stream.h"
#include "runtime/proxy/observer.h"

namespace minke::proxy {

constexpr Cause cause_of(http::Failure failure) {
  using http::Failure;
  switch (failure) {
    case Failure::kConnect:
      return Cause::kConnectFailed;
    case Failure::kRefused:
      return Cause::kRefusedStream;
    case Failure::kUnresponsive:
      return Cause::kUnresponsive;
    case Failure::kUnsent:
    case Failure::kStale:
      return Cause::kStaleConnection;
    case Failure::kMalformed:
      return Cause::kBadResponse;
    default:
      return Cause::kBackendReset;
  }
}

// The backend has surely not acted on the request.
constexpr bool was_unread(http::Failure failure) {
  return failure == http::Failure::kConnect || failure == http::Failure::kRefused ||
         failure == http::Failure::kUnsent;
}

}  // namespace minke::proxy
