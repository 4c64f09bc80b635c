// What the writers of events and of statuses share.
#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include "compiler/cluster/status.h"
#include "compiler/cluster/waiting.h"

namespace minke::cluster {

// What has been published, and what it means for each object.
struct Served {
  std::shared_ptr<const driver::Build> build;
  StatusReport report;
};

// After so many writes, a writer looks afresh at what is needed.
inline constexpr size_t kMaxBatch = 50;

// Spaces out the writes of one value, whether the server refuses it or another controller undoes
// it.
struct Attempts {
  Backoff backoff{std::chrono::seconds(2), std::chrono::minutes(5)};
  Clock::time_point not_before;

  void count_one() { not_before = Clock::now() + backoff.next(); }
};

// How one turn of a writer went.
struct Batch {
  size_t size = 0;
  std::string failure;                                                // The first.
  Clock::time_point next_due = Clock::now() + std::chrono::hours(1);  // Of the writes that wait.

  bool is_due(const Attempts& attempts) {
    next_due = std::min(next_due, attempts.not_before);
    return attempts.not_before <= Clock::now();
  }
};

}  // namespace minke::cluster
