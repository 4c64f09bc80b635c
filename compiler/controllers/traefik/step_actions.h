// Turns a router's steps into a route's branches and edits, where those can say what the steps do.
#pragma once

#include "compiler/controllers/traefik/steps.h"
#include "runtime/model/table.h"

namespace minke::traefik {

struct StepActions {
  Action action;
  std::vector<std::pair<Conditions, Action>> branches;
  std::string groups;  // See Route.
};

// Nothing if only a procedure can say it. `unknown_end` goes after the reason of an unknown step.
std::optional<StepActions> as_actions(std::span<const Step> steps, Action last, const Route& route,
                                      std::string unknown_end);

// For these requests, the actions and the steps agree.
bool is_plain_request(const Request& request, const ReadTarget& target);

}  // namespace minke::traefik
