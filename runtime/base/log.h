// The log of a long-running command: one line for each event, on standard error.
#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace minke::log {

// Safe on any thread, and never waits: lines that a full pipe cannot take are dropped and counted.
// The message passes through `printable`.
void write(std::string_view level, std::string_view message);

template <typename... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write("info", fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write("warning", fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write("error", fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace minke::log
