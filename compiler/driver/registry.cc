// The only list of the controllers that minke knows. The code below this folder declares these
// functions and calls them, so that it depends on no controller.
#include <algorithm>
#include <array>

#include "compiler/controllers/kubernetes/controller.h"
#include "compiler/controllers/minke/controller.h"
#include "compiler/controllers/nginx/controller.h"

namespace minke::routes {

std::span<const Controller* const> profiles() {
  static const std::array kProfiles = {
      &own::controller(),
      &kubernetes::controller(),
      &nginx::controller(),
  };
  return kProfiles;
}

const Controller& unmodelled_controller() { return kubernetes::by_the_spec(); }

const Controller* find_profile(std::string_view name) {
  const auto found = std::ranges::find(profiles(), name, &Controller::name);
  return found != profiles().end() ? *found : nullptr;
}

}  // namespace minke::routes
