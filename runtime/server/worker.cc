#include "runtime/server/worker.h"

#include "runtime/net/closer.h"

namespace minke::server {

Worker::Worker(std::unique_ptr<net::Loop> loop, const proxy::Settings& settings,
               proxy::Observer& observer, std::atomic<size_t>& all_connections)
    : loop_(std::move(loop)),
      settings_(settings),
      all_connections_(all_connections),
      proxy_(*loop_, settings, observer, net::Callback::to<&Worker::connection_closed>(this)),
      thread_(*loop_, "minke-worker") {}

void Worker::open_listener(proxy::ListenerId listener, Fd socket) {
  net::Listener::Hooks hooks{
      .has_room = [this] { return all_connections_ < settings_.limits.max_connections; },
      .accept = [this, listener](
                    Fd fd, const net::Address& peer) { accept(std::move(fd), peer, listener); }};
  listeners_.try_emplace(listener, *loop_, std::move(socket), std::move(hooks));
}

void Worker::close_listener(proxy::ListenerId listener) { listeners_.erase(listener); }

void Worker::accept(Fd socket, const net::Address& peer, proxy::ListenerId listener) {
  if (!proxy_.accept(std::move(socket), peer, listener)) return;
  ++connections_;
  ++all_connections_;
}

void Worker::connection_closed() {
  --connections_;
  --all_connections_;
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
