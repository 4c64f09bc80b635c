#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace minke::manifest {

// An RFC 3339 time as "2024-05-01T12:00:00Z", or nothing if Kubernetes would not read it.
std::optional<std::string> utc_timestamp(std::string_view text);

}  // namespace minke::manifest
