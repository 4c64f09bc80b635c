#pragma once

#include <expected>
#include <string>

namespace minke::cluster {

struct ApiError {
  enum class Cause {
    kOther,
    kSetup,  // There is no kubectl, or its configuration is wrong: waiting will not help.
    kForbidden,
    kNotFound,
    kConflict,  // The object has changed since it was read, or it already exists.
    kExpired,   // The server no longer has the version that was asked for.
  };

  Cause cause = Cause::kOther;
  std::string message;
};

template <typename T = void>
using Answer = std::expected<T, ApiError>;

inline std::unexpected<ApiError> api_failure(std::string message,
                                             ApiError::Cause cause = ApiError::Cause::kOther) {
  return std::unexpected(ApiError{cause, std::move(message)});
}

}  // namespace minke::cluster
