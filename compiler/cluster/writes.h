// The API's two ways of writing. Starting kubectl costs more than a request, so both take many.
#pragma once

#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/cluster/kubectl.h"
#include "compiler/cluster/stored.h"
#include "compiler/diag/finding.h"

namespace minke::cluster {

// Applies one merge patch to the status of each object. One that has changed or gone is no failure.
Result<> patch_statuses(const Kubectl& kubectl, std::span<const Key> objects,
                        const std::string& patch, const std::stop_token& stop);

struct Event {
  const manifest::Object* object = nullptr;
  const Finding* finding = nullptr;

  // Every replica gives a finding the same name, so the server keeps it once.
  std::string name() const;
};

struct Created {
  std::vector<std::string> names;  // Of the events that now exist.
  std::string failure;             // Why others do not.
};

Created create_events(const Kubectl& kubectl, std::span<const Event> events,
                      const std::stop_token& stop);

}  // namespace minke::cluster
