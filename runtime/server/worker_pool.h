#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "runtime/net/socket.h"
#include "runtime/server/server.h"
#include "runtime/server/worker.h"

namespace minke::server {

// All the workers, as the main thread sees them. Each call returns once every worker has acted.
class WorkerPool {
 public:
  Result<> start(const Options& options, proxy::SharedState& shared, proxy::Monitor& monitor);
  std::string_view io_name() const { return io_name_; }

  void use(const std::shared_ptr<const proxy::LoadedTable>& table,
           const std::shared_ptr<const proxy::Keyring>& keyring);

  // `group` has a socket for each worker.
  void open_listener(proxy::ListenerId listener, net::ListenGroup group);

  // Opens the ports of the table's TCP streams on `host`, and closes those that it no longer has.
  // One that cannot be opened is logged, and tried again at the next call.
  void follow_stream_ports(const proxy::LoadedTable& table, const std::string& host);

  // `when_empty` is called once, on some worker's thread, when no client is left.
  void drain(const std::function<void()>& when_empty);

  size_t size() const { return workers_.size(); }
  // Runs `work` on every worker's thread, all at once.
  void on_each(const std::function<void(Worker& worker, size_t index)>& work);

 private:
  void open_stream_port(const HostPort& where);

  std::atomic<size_t> busy_workers_ = 0;
  std::map<uint16_t, bool> stream_ports_;  // Whether each is open.
  std::string_view io_name_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace minke::server
