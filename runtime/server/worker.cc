#include "runtime/server/worker.h"

#include "runtime/net/closer.h"

namespace minke::server {

Worker::Worker(std::unique_ptr<net::Loop> loop, const proxy::Settings& settings,
               proxy::SharedState& shared, proxy::Observer& observer)
    : loop_(std::move(loop)),
      capacity_(shared.capacity),
      proxy_({*loop_, settings, shared, observer},
             net::Callback::to<&Worker::connection_closed>(this)),
      thread_(*loop_, "minke-worker") {
  post([this] { loop_->after_each_turn(net::Callback::to<&Worker::report_buffer_bytes>(this)); });
}

// In steps, so that workers seldom write to the count that they share.
void Worker::report_buffer_bytes() {
  constexpr ptrdiff_t kStep = 256 << 10;
  const ptrdiff_t change = net::block_bytes_in_use() - reported_buffer_bytes_;
  if (std::abs(change) < kStep) return;
  reported_buffer_bytes_ += change;
  capacity_.add_buffer_bytes(change);
}

void Worker::open_listener(proxy::ListenerId listener, Fd socket) {
  net::Listener::Hooks hooks{
      .has_room = [this] { return capacity_.may_accept(); },
      .accept = [this, listener](
                    Fd fd, const net::Address& peer) { accept(std::move(fd), peer, listener); },
      .on_full = [this] { capacity_.note_waiting_client(); }};
  listeners_.try_emplace(listener, *loop_, std::move(socket), std::move(hooks));
}

void Worker::close_listener(proxy::ListenerId listener) { listeners_.erase(listener); }

void Worker::accept(Fd socket, const net::Address& peer, proxy::ListenerId listener) {
  if (!proxy_.accept(std::move(socket), peer, listener)) return;
  ++connections_;
}

void Worker::connection_closed() {
  --connections_;
  report_if_empty();
}

void Worker::drain(std::function<void()> when_empty) {
  for (auto& [id, listener] : listeners_) listener.empty_queue();
  listeners_.clear();
  when_empty_ = std::move(when_empty);
  loop_->drain();
  report_if_empty();
}

void Worker::report_if_empty() {
  if (connections_ > 0 || !when_empty_) return;
  if (net::is_closing_any()) return next_look_.start(std::chrono::milliseconds(10));
  std::exchange(when_empty_, nullptr)();
}

}  // namespace minke::server
