#include "runtime/proxy/capacity.h"

#include <algorithm>

namespace minke::proxy {

void Capacity::set_limits(const Limits& limits) {
  max_sockets_ = limits.sockets;
  max_clients_ = limits.clients;
  max_buffer_bytes_ = limits.buffer_bytes;
}

void Capacity::note_waiting_client() {
  waiter_ = 0;
  ask_for_relief();
}

bool Capacity::may_dial(uint64_t backend) {
  if (sockets_ < reserve_mark()) return true;
  const bool heaviest = backend == heaviest_;
  const bool allowed = !heaviest && !out_of_sockets();
  if (!heaviest && !allowed) waiter_ = backend;
  ask_for_relief();
  return allowed;
}

void Capacity::add_buffer_bytes(ptrdiff_t change) {
  buffer_bytes_ += change;
  if (buffer_bytes() > max_buffer_bytes_) ask_for_relief();
}

size_t Capacity::sockets_in_reserve() const {
  const size_t sockets = sockets_ + 1;  // With the one that is asked for.
  return sockets - std::min(sockets, reserve_mark());
}

size_t Capacity::buffer_bytes() const { return std::max<ptrdiff_t>(buffer_bytes_, 0); }

std::optional<uint64_t> Capacity::take_waiter() {
  const uint64_t waiter = waiter_.exchange(kNobody);
  return waiter == kNobody ? std::nullopt : std::optional(waiter);
}

void Capacity::ask_for_relief() {
  if (!asked_ && !asked_.exchange(true)) ask_();
}

}  // namespace minke::proxy
