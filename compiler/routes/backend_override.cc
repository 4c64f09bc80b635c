#include "compiler/routes/backend_override.h"

#include "runtime/base/text.h"

namespace minke::routes {

Result<BackendOverride> BackendOverride::parse(std::string_view text) {
  const auto malformed =
      fail("\"{}\" is not [NAMESPACE/]NAME[:PORT]=HOST:PORT[,HOST:PORT...]", text);
  const std::vector<std::string_view> sides = split(text, '=');
  if (sides.size() != 2) return malformed;
  const std::vector<std::string_view> scope = split(sides[0], '/');
  const std::vector<std::string_view> service = split(scope.back(), ':');
  if (scope.size() > 2 || scope[0].empty() || service.size() > 2 || service[0].empty() ||
      service.back().empty()) {
    return malformed;
  }
  BackendOverride parsed{.name_space = std::string(scope.size() == 2 ? scope[0] : ""),
                         .name = std::string(service[0]),
                         .port = std::string(service.size() == 2 ? service[1] : "")};
  for (const std::string_view piece : split(sides[1], ',')) {
    auto address = parse_host_port(trim(piece));
    if (!address) return fail(address);
    if (address->host.empty() || address->port == 0)
      return fail("\"{}\" needs a host, and a port above 0", piece);
    parsed.addresses.push_back(std::move(*address));
  }
  return parsed;
}

std::string BackendOverride::subject() const {
  return (name_space.empty() ? "" : name_space + "/") + name + (port.empty() ? "" : ":" + port);
}

}  // namespace minke::routes
