#include "runtime/server/worker_pool.h"

#include <future>

#include "runtime/base/log.h"

namespace minke::server {

Result<> WorkerPool::start(const Options& options, proxy::SharedState& shared,
                           proxy::Monitor& monitor) {
  std::vector<proxy::Observer*> observers(options.workers);
  for (size_t i = 0; i < observers.size(); ++i) observers[i] = &monitor.observer_for(i);
  for (proxy::Observer* observer : observers) {
    auto loop = net::Loop::create(options.io);
    if (!loop) return fail(loop);
    io_name_ = (*loop)->driver().name();
    workers_.push_back(
        std::make_unique<Worker>(std::move(*loop), options.settings, shared, *observer));
  }
  return {};
}

void WorkerPool::on_each(const std::function<void(Worker&, size_t)>& work) {
  std::vector<std::future<void>> results;
  for (size_t i = 0; i < workers_.size(); ++i) {
    auto task = std::make_shared<std::packaged_task<void()>>([&, i] { work(*workers_[i], i); });
    results.push_back(task->get_future());
    workers_[i]->post([task] { (*task)(); });
  }
  for (auto& result : results) result.get();
}

void WorkerPool::use(const std::shared_ptr<const proxy::LoadedTable>& table,
                     const std::shared_ptr<const proxy::Keyring>& keyring) {
  on_each([&](Worker& worker, size_t /*index*/) { worker.proxy().use(table, keyring); });
}

void WorkerPool::open_listener(proxy::ListenerId listener, net::ListenGroup group) {
  on_each([&](Worker& worker, size_t i) {
    worker.open_listener(listener, std::move(group.sockets[i]));
  });
}

void WorkerPool::follow_stream_ports(const proxy::LoadedTable& table, const std::string& host) {
  std::erase_if(stream_ports_, [&](const auto& entry) {
    const proxy::ListenerId listener{proxy::ListenerId::Kind::kTcp, entry.first};
    if (table.streams_by_port.contains(listener.stream_port)) return false;
    on_each([&](Worker& worker, size_t /*index*/) { worker.close_listener(listener); });
    if (entry.second) log::info("closed TCP port {}", listener.stream_port);
    return true;
  });
  for (const auto& [port, stream] : table.streams_by_port) open_stream_port({host, port});
}

void WorkerPool::open_stream_port(const HostPort& where) {
  const auto [entry, first_time] = stream_ports_.try_emplace(where.port, false);
  if (entry->second) return;
  auto group = net::listen_on(where, workers_.size());
  if (!group) {
    if (first_time) log::error("{}; its stream is not served until that changes", group.error());
    return;
  }
  entry->second = true;
  log::info("listening for TCP on {}", group->address.to_string());
  open_listener({proxy::ListenerId::Kind::kTcp, where.port}, std::move(*group));
}

void WorkerPool::drain(const std::function<void()>& when_empty) {
  busy_workers_ = workers_.size();
  on_each([&](Worker& worker, size_t /*index*/) {
    worker.drain([this, when_empty] {
      if (--busy_workers_ == 0) when_empty();
    });
  });
}

}  // namespace minke::server
