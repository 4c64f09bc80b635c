// The only list of the APIs and the controllers that minke knows. The code below this folder
// declares these functions and calls them, so that it depends on none of them.
#include <algorithm>
#include <array>

#include "compiler/apis/gateway/api.h"
#include "compiler/apis/ingress/api.h"
#include "compiler/apis/kong/api.h"
#include "compiler/apis/point/api.h"
#include "compiler/controllers/gateway/controller.h"
#include "compiler/controllers/kubernetes/controller.h"
#include "compiler/controllers/minke/controller.h"
#include "compiler/controllers/nginx/controller.h"
#include "compiler/controllers/traefik/controller.h"
#include "compiler/objects/core.h"
#include "compiler/routes/front_ends.h"

namespace minke::routes {

std::span<const Api> apis() {
  static const std::array kApis = {
      ingress::api(), point::api(), kong::api(), gateway::with_tables(gateway::api()),
      traefik::api(),
  };
  return kApis;
}

bool is_served_by_class(const manifest::Object& object) {
  return std::ranges::none_of(apis(), [&](const Api& api) {
    return api.plan_tables != nullptr &&
           std::ranges::count(api.kinds, object.type->name, &manifest::Kind::name) > 0;
  });
}

std::span<const Controller* const> profiles() {
  static const std::array kProfiles = {
      &own::controller(),     &kubernetes::controller(),         &nginx::controller(),
      &traefik::controller(), &traefik::for_nginx_annotations(),
  };
  return kProfiles;
}

const Controller& unmodelled_controller() { return kubernetes::by_the_spec(); }

const Controller* find_profile(std::string_view name) {
  const auto found = std::ranges::find(profiles(), name, &Controller::name);
  return found != profiles().end() ? *found : nullptr;
}

TablePlan plan_of(const Table& table) {
  for (const Api& api : apis()) {
    if (api.plan_of == nullptr) continue;
    if (std::optional<TablePlan> plan = api.plan_of(table)) return std::move(*plan);
  }
  return {.name = fmt::format("class {}", kOwnClass),
          .controller = find_profile(table.semantics->name),
          .served_by = std::string(kOwnClass)};
}

}  // namespace minke::routes

namespace minke::manifest {

std::span<const Kind> kinds() {
  static const std::vector<Kind> kKinds = [] {
    std::vector<Kind> all;
    for (const routes::Api& api : routes::apis())
      std::ranges::copy(api.kinds, std::back_inserter(all));
    std::ranges::copy(core_kinds(), std::back_inserter(all));
    return all;
  }();
  return kKinds;
}

}  // namespace minke::manifest
