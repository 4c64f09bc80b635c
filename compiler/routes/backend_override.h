#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/host_port.h"

namespace minke::routes {

// --backend [NAMESPACE/]NAME[:PORT]=HOST:PORT[,HOST:PORT...]
struct BackendOverride {
  std::string name_space;  // Empty: any.
  std::string name;
  std::string port;  // A name or a number. Empty: any.
  std::vector<HostPort> addresses;

  static Result<BackendOverride> parse(std::string_view text);

  // What stands before the "=".
  std::string subject() const;
};

}  // namespace minke::routes
