#include "compiler/routes/settings.h"

#include <algorithm>
#include <array>

#include "runtime/base/hash.h"

namespace minke::routes {

bool is_secret_setting(std::string_view key) {
  constexpr std::array<std::string_view, 4> kParts = {"license-key", "ticket-key", "password",
                                                      "token-"};
  return std::ranges::any_of(kParts, [&](std::string_view part) { return key.contains(part); });
}

std::string secret_fingerprint(std::string_view value) {
  return value.starts_with(kValueRemoved) ? std::string(value.substr(kValueRemoved.size()))
                                          : fingerprint(value).substr(0, 12);
}

}  // namespace minke::routes
