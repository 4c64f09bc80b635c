#pragma once

#include <liburing.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "runtime/base/result.h"

namespace minke::net {

// An io_uring instance, with a stock of small buffers from which the kernel picks one for each
// receive, so that a waiting socket holds none. It belongs to the first thread that enters it, and
// the kernel does its work only while that thread waits.
class Ring {
 public:
  static constexpr size_t kBufferBytes = 4096;

  struct Completion {
    uint64_t tag;
    int result;
    std::string_view received;
  };

  static Result<std::unique_ptr<Ring>> create();
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring();

  io_uring_sqe& next_entry();
  // Rises whenever the queued entries have gone to the kernel.
  uint64_t submissions() const { return submissions_; }
  void submit();
  void submit_and_wait(int timeout_ms);

  // Those that are ready now. `handle` may queue and submit more.
  template <typename Handle>
  void for_each_completion(Handle handle) {
    for (unsigned left = io_uring_cq_ready(&ring_); left > 0; --left) {
      const io_uring_cqe& next = ring_.cq.cqes[*ring_.cq.khead & ring_.cq.ring_mask];
      const bool has_buffer = (next.flags & IORING_CQE_F_BUFFER) != 0;
      const uint16_t id = next.flags >> IORING_CQE_BUFFER_SHIFT;
      const size_t size = has_buffer && next.res > 0 ? next.res : 0;
      const Completion completion{next.user_data, next.res, {buffers_[id].data(), size}};
      io_uring_cq_advance(&ring_, 1);
      handle(completion);
      if (has_buffer) offer_buffer(id);
    }
  }

 private:
  static constexpr unsigned kBufferCount = 256;

  Ring() = default;
  void enable();
  void offer_buffer(uint16_t id);

  alignas(65536) std::array<io_uring_buf, kBufferCount> offered_{};  // On a page of any size.
  alignas(kBufferBytes) std::array<std::array<char, kBufferBytes>, kBufferCount> buffers_;
  io_uring ring_{.ring_fd = -1};
  uint64_t submissions_ = 0;
  uint16_t offers_ = 0;
};

}  // namespace minke::net
