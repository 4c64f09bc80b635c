#pragma once

#include <fmt/core.h>

#include <expected>
#include <string>
#include <utility>

namespace minke {

// A value, or a message for the user that says what failed and why.
template <typename T = void>
using Result = std::expected<T, std::string>;

template <typename... Args>
std::unexpected<std::string> fail(fmt::format_string<Args...> format, Args&&... args) {
  return std::unexpected(fmt::format(format, std::forward<Args>(args)...));
}

// Hands a failure on to a caller that returns another type.
template <typename T>
std::unexpected<std::string> fail(const Result<T>& failed) {
  return std::unexpected(failed.error());
}

}  // namespace minke
