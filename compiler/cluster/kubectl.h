// minke reaches a cluster only through kubectl, so every context and credential plugin works.
#pragma once

#include <expected>
#include <string>
#include <vector>

#include "runtime/base/process.h"

namespace minke::cluster {

// kubectl's own --request-timeout would turn off its use of a pod's credentials.
inline constexpr std::chrono::seconds kRequestTimeout{120};

struct ApiError {
  enum class Cause {
    kOther,
    kSetup,  // There is no kubectl, or its configuration is wrong: waiting will not help.
    kForbidden,
    kNotFound,
    kExpired,  // The server no longer has the version that was asked for.
  };

  Cause cause = Cause::kOther;
  std::string message;
};

template <typename T = void>
using Answer = std::expected<T, ApiError>;

// What a failed kubectl said, without its warnings and log lines.
ApiError error_from(const Finished& finished);

struct Kubectl {
  std::string context;
  std::string kubeconfig;

  Result<Finished> run(const std::vector<std::string>& arguments, RunOptions options) const;

  // The body, unless options.take_output has taken it.
  Answer<std::string> get(const std::string& url, RunOptions options = {}) const;

  // On a terminal, one request that a credential plugin may interrupt with questions. The requests
  // after it run side by side, and find its token cached.
  Result<> sign_in() const;
};

}  // namespace minke::cluster
