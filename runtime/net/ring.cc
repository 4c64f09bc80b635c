#include "runtime/net/ring.h"

#include <cerrno>

#include "runtime/base/text.h"

namespace minke::net {

Result<std::unique_ptr<Ring>> Ring::create() {
  constexpr unsigned kEntries = 1024;
  std::unique_ptr<Ring> ring(new Ring);
  io_uring_params parameters{.cq_entries = 4 * kEntries,
                             .flags = IORING_SETUP_CQSIZE | IORING_SETUP_SUBMIT_ALL |
                                      IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN |
                                      IORING_SETUP_R_DISABLED};
  io_uring made{};
  int result = io_uring_queue_init_params(kEntries, &made, &parameters);
  if (result == 0) {
    ring->ring_ = made;
    io_uring_buf_reg stock{.ring_addr = reinterpret_cast<uint64_t>(ring->offered_.data()),
                           .ring_entries = kBufferCount};
    result = io_uring_register_buf_ring(&ring->ring_, &stock, 0);
  }
  if (result < 0) {
    errno = -result;
    return fail("cannot use io_uring: {}", errno_text());
  }
  for (uint16_t id = 0; id < kBufferCount; ++id) ring->offer_buffer(id);
  return ring;
}

Ring::~Ring() {
  if (ring_.ring_fd >= 0) io_uring_queue_exit(&ring_);
}

// Not through liburing, whose io_uring_buf_ring has another layout in C++ than in C.
void Ring::offer_buffer(uint16_t id) {
  io_uring_buf& offer = offered_[offers_ % kBufferCount];
  offer.addr = reinterpret_cast<uint64_t>(buffers_[id].data());
  offer.len = kBufferBytes;
  offer.bid = id;
  io_uring_smp_store_release(&offered_[0].resv, ++offers_);  // The kernel reads the tail here.
}

io_uring_sqe& Ring::next_entry() {
  while (io_uring_sq_space_left(&ring_) == 0) submit();
  return *io_uring_get_sqe(&ring_);
}

void Ring::enable() {
  if (submissions_++ == 0)
    io_uring_register(ring_.ring_fd, IORING_REGISTER_ENABLE_RINGS, nullptr, 0);
}

void Ring::submit() {
  enable();
  io_uring_submit(&ring_);
}

void Ring::submit_and_wait(int timeout_ms) {
  enable();
  if (timeout_ms == 0 || io_uring_cq_ready(&ring_) > 0) {
    io_uring_submit_and_get_events(&ring_);
    return;
  }
  __kernel_timespec timeout{timeout_ms / 1000, timeout_ms % 1000 * 1'000'000};
  io_uring_cqe* first = nullptr;
  io_uring_submit_and_wait_timeout(&ring_, &first, 1, timeout_ms < 0 ? nullptr : &timeout, nullptr);
}

}  // namespace minke::net
