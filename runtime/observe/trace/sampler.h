#pragma once

#include "runtime/observe/trace/context.h"

namespace minke::observe {

struct Sampler {
  double ratio = 1;
  bool follow_caller = true;

  // The ratio goes by the id's last 56 bits, which W3C asks to be random. So every gateway with the
  // same ratio keeps the same traces.
  bool samples(const TraceContext& context) const {
    if (follow_caller && context.sampled) return *context.sampled;
    constexpr uint64_t kRange = uint64_t{1} << 56;
    return context.trace_id.low % kRange >= kRange - static_cast<uint64_t>(ratio * kRange);
  }
};

}  // namespace minke::observe
