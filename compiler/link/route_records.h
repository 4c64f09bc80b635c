// What an artifact's records can say of a route. Anything else is refused by name, so that a
// gateway never serves less than a table says.
#pragma once

#include <compare>

#include "runtime/artifact/format.h"
#include "runtime/base/result.h"
#include "runtime/model/table.h"

namespace minke::link {

// A format::Policy whose texts are not yet in the file. It points into the table.
struct PolicyValues {
  std::string_view path_prefix, host;
  uint32_t retries = format::kAbsent;
  uint32_t connect_timeout_ms = format::kAbsent;
  uint32_t write_timeout_ms = format::kAbsent;
  uint32_t read_timeout_ms = format::kAbsent;
  bool strip_path = false;
  bool https_only = false;

  auto operator<=>(const PolicyValues&) const = default;
};

// Fails for the first feature of the table that the gateway does not have.
Result<> check_features(const Table& table);

// The route must have passed check_features().
PolicyValues policy_of(const Table& table, const Route& route);

}  // namespace minke::link
