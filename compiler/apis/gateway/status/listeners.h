#pragma once

#include "compiler/apis/gateway/status/conditions.h"
#include "compiler/apis/gateway/topology.h"
#include "compiler/routes/status.h"

namespace minke::gateway {

// What the listeners of a Gateway, or of one of its sets, add up to.
struct ListenerSummary {
  ListenerSummary(const ListenerOwner& owner, const GatewayState& gateway,
                  const routes::StatusContext& context);

  void add_accepted(const Fault* refusal, bool any_valid, ConditionList& conditions) const;

  Json json = Json::array();
  bool any_accepted = false, any_programmed = false;
  std::optional<Fault> invalid;
  const Fault* unresolved = nullptr;
};

}  // namespace minke::gateway
