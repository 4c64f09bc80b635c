// What the requests of one client's connection share.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "runtime/http/private_pools.h"

namespace minke::http {

// The memory that one connection's bodies take in the gateway, and the flow-control windows that
// were granted for them. Once it is spent, each stream moves a few KiB at a time, so a hundred
// stalled streams pin little more than a few do, and a healthy one beside them still moves.
class BufferBudget {
 public:
  static constexpr size_t kSmallestPiece = 4 << 10;

  // Replaces what one holder was charged before, which `charged` remembers.
  void charge(uint32_t& charged, size_t bytes) {
    used_ = used_ - charged + bytes;
    charged = bytes;
  }

  bool spent() const { return used_ >= kBytes; }
  // Bodies that are kept for a retry may overdraw it by half.
  bool overdrawn() const { return used_ >= kBytes + kBytes / 2; }
  size_t left() const { return kBytes - std::min(used_, kBytes); }
  size_t read_limit() const { return std::max(std::bit_floor(left() / 2), kSmallestPiece); }

 private:
  static constexpr size_t kBytes = 512 << 10;

  size_t used_ = 0;
};

struct ClientConnection {
  PrivatePools private_pools;
  BufferBudget budget;
  uint32_t streams = 1;  // That are open now.
  bool closing = false;  // The gateway is short of room, and ends it once it has no request.
};

}  // namespace minke::http
