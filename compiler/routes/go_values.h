// Controllers are written in Go, and read their annotations with its package strconv.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace minke::routes {

std::optional<bool> parse_go_bool(std::string_view text);
std::optional<int64_t> parse_go_integer(std::string_view text);

}  // namespace minke::routes
