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
  Duration pause_after(Duration work) {
    pause_ = std::clamp(2 * pause_, kShortest, kLongest);
    return std::max(pause_, work);
  }

  // Call it when a pause has brought no work.
  void end_burst() { pause_ = {}; }

  bool is_in_burst() const { return pause_ > Duration(0); }
  bool is_at_slowest() const { return pause_ == kLongest; }

 private:
  Duration pause_{};
};

}  // namespace minke::cluster
