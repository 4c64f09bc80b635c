#include "runtime/server/worker_pool.h"

#include <future>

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

void WorkerPool::close_listener(proxy::ListenerId listener) {
  on_each([&](Worker& worker, size_t /*index*/) { worker.close_listener(listener); });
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
