#pragma once

#include <atomic>
#include <functional>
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
  void close_listener(proxy::ListenerId listener);

  // `when_empty` is called once, on some worker's thread, when no client is left.
  void drain(const std::function<void()>& when_empty);

  size_t size() const { return workers_.size(); }
  // Runs `work` on every worker's thread, all at once.
  void on_each(const std::function<void(Worker& worker, size_t index)>& work);

 private:
  std::atomic<size_t> busy_workers_ = 0;
  std::string_view io_name_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace minke::server
