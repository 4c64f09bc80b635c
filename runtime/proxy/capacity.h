#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace minke::proxy {

// The sockets and the buffer memory that all workers use, against their limits. Workers only count
// and ask for relief here; runtime/server/load_shedder.h gives it.
//
// The last sixteenth of the sockets is kept from the backend that holds most, so that there is room
// for the others before anything must be shed.
class Capacity {
 public:
  struct Limits {
    size_t sockets = SIZE_MAX;  // Of clients and backends together.
    size_t clients = SIZE_MAX;
    size_t buffer_bytes = SIZE_MAX;
  };

  // `ask` is called on any worker's thread, and not again until relief_done().
  explicit Capacity(std::function<void()> ask = [] {}) : ask_(std::move(ask)) {}
  void set_limits(const Limits& limits);
  Limits limits() const { return {max_sockets_, max_clients_, max_buffer_bytes_}; }

  // For workers.
  bool may_accept() const { return clients_ < max_clients_ && sockets_ < max_sockets_; }
  void note_waiting_client();
  bool may_dial(uint64_t backend);
  void open_client() { ++clients_, ++sockets_; }
  void close_client() { --clients_, --sockets_; }
  void open_backend() { ++sockets_; }
  void close_backend() { --sockets_; }
  void add_buffer_bytes(ptrdiff_t change);

  // For the load shedder.
  size_t clients() const { return clients_; }
  bool out_of_sockets() const { return sockets_ >= max_sockets_; }
  size_t sockets_in_reserve() const;  // How many of the last sixteenth are in use.
  size_t buffer_bytes() const;
  void set_heaviest(uint64_t backend) { heaviest_ = backend; }
  // Who has been turned away at a limit since the last call: a backend, or 0 for a new client.
  std::optional<uint64_t> take_waiter();
  void relief_done() { asked_ = false; }

 private:
  static constexpr uint64_t kNobody = UINT64_MAX;

  size_t reserve_mark() const { return max_sockets_ - max_sockets_ / 16; }
  void ask_for_relief();

  std::function<void()> ask_;
  std::atomic<size_t> max_sockets_ = SIZE_MAX;
  std::atomic<size_t> max_clients_ = SIZE_MAX;
  std::atomic<size_t> max_buffer_bytes_ = SIZE_MAX;
  std::atomic<size_t> sockets_ = 0;
  std::atomic<size_t> clients_ = 0;
  std::atomic<ptrdiff_t> buffer_bytes_ = 0;
  std::atomic<uint64_t> heaviest_ = 0;
  std::atomic<uint64_t> waiter_ = kNobody;
  std::atomic<bool> asked_ = false;
};

}  // namespace minke::proxy
