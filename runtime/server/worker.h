#pragma once

#include <functional>
#include <map>

#include "runtime/net/listener.h"
#include "runtime/proxy/proxy.h"
#include "runtime/server/loop_thread.h"

namespace minke::server {

// One thread with its own loop, listeners and pools. Other threads may only post to it.
class Worker {
 public:
  Worker(std::unique_ptr<net::Loop> loop, const proxy::Settings& settings,
         proxy::SharedState& shared, proxy::Observer& observer);

  void post(std::function<void()> work) { loop_->post(std::move(work)); }

  net::Loop& loop() { return *loop_; }
  proxy::Proxy& proxy() { return proxy_; }
  void open_listener(proxy::ListenerId listener, Fd socket);
  void close_listener(proxy::ListenerId listener);

  // Closes every listener, and calls `when_empty` once its last client has gone, and its last bytes
  // to backends are written.
  void drain(std::function<void()> when_empty);

 private:
  void accept(Fd socket, const net::Address& peer, proxy::ListenerId listener);
  void connection_closed();
  void report_if_empty();
  void report_buffer_bytes();

  std::unique_ptr<net::Loop> loop_;
  proxy::Capacity& capacity_;
  ptrdiff_t reported_buffer_bytes_ = 0;
  size_t connections_ = 0;
  std::function<void()> when_empty_;
  net::Timer next_look_{loop_->timers(), net::Callback::to<&Worker::report_if_empty>(this)};
  proxy::Proxy proxy_;
  std::map<proxy::ListenerId, net::Listener> listeners_;
  LoopThread thread_;
};

}  // namespace minke::server
