// The API's two ways of writing: a patch of an object's status, and a new event.
#pragma once

#include <stop_token>
#include <string>

#include "compiler/cluster/api_client.h"
#include "compiler/cluster/stored.h"
#include "compiler/diag/finding.h"

namespace minke::cluster {

enum class Patched { kDone, kOutdated };  // The second: the object has changed or gone.

// Applies a merge patch.
Result<Patched> patch_status(ApiClient& client, const Key& object, std::string patch,
                             const std::stop_token& stop);

struct Event {
  const manifest::Object* object = nullptr;
  const Finding* finding = nullptr;

  // Every replica gives a finding the same name, so the server keeps it once.
  std::string name() const;
};

// An event that another replica has created is no failure.
Result<> create_event(ApiClient& client, const Event& event, const std::stop_token& stop);

}  // namespace minke::cluster
