#pragma once

#include <algorithm>

#include "compiler/cluster/waiting.h"

namespace minke::cluster {

// sync publishes a change at once, and then pauses. What arrives during the pause is a burst: it is
// published in one step, and the next pause is twice as long. So a lone change never waits, and a
// steady stream is published several times a second.
class Pace {
 public:
  static constexpr Duration kShortest{25};
  static constexpr Duration kLongest{200};

  // A pause also lasts as long as the work did, so that sync's loop takes at most half a core.
  // Time spent waiting for a disk is no work: a stall must not hold changes back a second time.
  Duration pause_after(Duration elapsed, Duration cpu) {
    pause_ = std::clamp(2 * pause_, kShortest, kLongest);
    return std::max(pause_, std::min(elapsed, cpu));
  }

  // Call it when a pause has brought no work.
  void end_burst() { pause_ = {}; }

  bool is_in_burst() const { return pause_ > Duration(0); }
  bool is_at_slowest() const { return pause_ == kLongest; }

 private:
  Duration pause_{};
};

}  // namespace minke::cluster
