#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "runtime/net/listener.h"
#include "runtime/proxy/proxy.h"
#include "runtime/server/loop_thread.h"

namespace minke::server {

// One thread with its own loop, listeners and pools. Other threads may only post to it.
class Worker {
 public:
  // `all_connections` counts every worker's.
  Worker(std::unique_ptr<net::Loop> loop, const proxy::Settings& settings,
         proxy::Observer& observer, std::atomic<size_t>& all_connections);

  void post(std::function<void()> work) { loop_->post(std::move(work)); }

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

  std::unique_ptr<net::Loop> loop_;
  const proxy::Settings& settings_;
  std::atomic<size_t>& all_connections_;
  size_t connections_ = 0;
  std::function<void()> when_empty_;
  net::Timer next_look_{loop_->timers(), net::Callback::to<&Worker::report_if_empty>(this)};
  proxy::Proxy proxy_;
  std::map<proxy::ListenerId, net::Listener> listeners_;
  LoopThread thread_;
};

}  // namespace minke::server
