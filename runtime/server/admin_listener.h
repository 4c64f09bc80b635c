#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "runtime/http/stream.h"
#include "runtime/net/listener.h"
#include "runtime/proxy/health.h"
#include "runtime/proxy/monitor.h"
#include "runtime/server/loop_thread.h"

namespace minke::server {

// Answers /livez and /readyz, and gives other requests to the monitor. It has its own thread, so
// that a slow scrape delays no client, and busy workers fail no probe.
class AdminListener final : private http::Service {
 public:
  AdminListener(std::unique_ptr<net::Loop> loop, Fd socket, const GatewayLimits& limits,
                size_t max_connections, const proxy::HealthRegistry& health,
                proxy::Monitor& monitor, std::shared_ptr<const proxy::LoadedTable> table);

  // From any thread.
  void use(std::shared_ptr<const proxy::LoadedTable> table);
  void set_unready() { ready_ = false; }

 private:
  void accept(Fd socket, const net::Address& peer);
  void connection_closed() { --connections_; }
  void on_request(http::ServerStream& stream, const http::RequestHead& head, bool end) override;
  void on_bad_request(http::ServerStream& stream, const http::RequestHead& head,
                      int status) override;
  proxy::AdminResponse respond(const http::RequestHead& head);

  std::unique_ptr<net::Loop> loop_;
  const proxy::HealthRegistry& health_;
  proxy::Monitor& monitor_;
  http::ServerContext context_;
  std::mutex table_mutex_;
  std::shared_ptr<const proxy::LoadedTable> table_;
  std::atomic<bool> ready_ = true;
  size_t connections_ = 0;
  net::Listener listener_;
  LoopThread thread_;
};

}  // namespace minke::server
