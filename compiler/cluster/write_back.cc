#include "compiler/cluster/write_back.h"

#include <utility>

#include "runtime/base/log.h"

namespace minke::cluster {
namespace {

void log_if_new(std::string_view what, const Batch& batch, std::string& last_failure) {
  if (batch.size == 0 || std::exchange(last_failure, batch.failure) == batch.failure) return;
  if (!batch.failure.empty())
    log::warning("cannot write {}: {}; will try again", what, batch.failure);
}

}  // namespace

WriteBack::WriteBack(ApiClient& client, const Mirror& mirror, AddressOptions options)
    : events_(client),
      statuses_(client, mirror, std::move(options)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void WriteBack::update(std::shared_ptr<const Served> served) {
  const std::scoped_lock lock(mutex_);
  next_ = std::move(served);
  updated_.notify_one();
}

void WriteBack::run(const std::stop_token& stop) {
  std::shared_ptr<const Served> served;
  std::string event_failure, status_failure;
  while (!stop.stop_requested()) {
    const Clock::time_point start = Clock::now();
    // Events first: whoever sees a bad status can then find its reason.
    const Batch events = served ? events_.write(*served, stop) : Batch();
    log_if_new("events", events, event_failure);
    const Batch statuses = served ? statuses_.write(*served, stop) : Batch();
    log_if_new("status", statuses, status_failure);
    const bool is_idle = events.size + statuses.size == 0;
    // However often it is woken, looking for work takes at most half a core.
    if (is_idle) pause_for(std::chrono::floor<Duration>(Clock::now() - start), stop);
    std::shared_ptr<const Served> old;  // Freeing a build takes long, so it comes after the unlock.
    std::unique_lock lock(mutex_);
    if (is_idle) {
      updated_.wait_until(lock, stop, std::min(events.next_due, statuses.next_due),
                          [&] { return next_ != nullptr; });
    }
    if (next_) old = std::exchange(served, std::exchange(next_, nullptr));
  }
}

}  // namespace minke::cluster
