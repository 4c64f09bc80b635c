#include "runtime/net/loop.h"

#include <sys/eventfd.h>

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/net/buffer.h"
#include "runtime/net/drivers.h"

namespace minke::net {

Loop::Loop()
    : doorbell_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)),
      doorbell_watch_(poller_, doorbell_.get(), Callback::to<&Loop::run_posted>(this)) {}

Result<std::unique_ptr<Loop>> Loop::create(Io io) {
  std::unique_ptr<Loop> loop(new Loop);
  if (!loop->poller_ || !loop->doorbell_)
    return fail("cannot make an event loop: {}", errno_text());
  if (io != Io::kEpoll) {
    auto uring = make_uring_driver(*loop);
    if (!uring && io == Io::kUring) return fail(uring);
    if (uring) loop->driver_ = std::move(*uring);
  }
  if (!loop->driver_) loop->driver_ = make_epoll_driver(*loop);
  return loop;
}

Loop::~Loop() {
  destroy_residents();
  driver_.reset();
  free_spare_blocks();
}

void Loop::run() {
  while (!stopped_) turn();
  destroy_residents();
}

void Loop::turn(bool may_wait) {
  tasks_.take_all(next_tasks_);
  driver_->wait(may_wait ? timeout_ms() : 0);
  timers_.fire_due();
  while (Task* task = tasks_.pop_front()) task->run();
  while (Resident* resident = retired_.pop_front()) delete resident;
  after_turn_();
}

void Loop::destroy_residents() {
  retired_.take_all(residents_);
  while (Resident* resident = retired_.pop_front()) delete resident;
  free_spare_blocks();
}

int Loop::timeout_ms() const {
  if (!tasks_.empty()) return 0;
  if (timers_.next() == kNever) return -1;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(timers_.next() - now());
  return std::clamp<int64_t>(left.count(), 0, INT32_MAX);
}

void Loop::post(std::function<void()> work) {
  const std::scoped_lock lock(posted_mutex_);
  posted_.push_back(std::move(work));
  eventfd_write(doorbell_.get(), 1);
}

void Loop::run_posted() {
  std::vector<std::function<void()>> batch;
  {
    const std::scoped_lock lock(posted_mutex_);
    eventfd_t rings = 0;
    eventfd_read(doorbell_.get(), &rings);
    batch.swap(posted_);
  }
  for (const auto& work : batch) work();
}

void Loop::drain() {
  draining_ = true;
  residents_.for_each([](Resident& resident) { resident.drain(); });
}

bool Loop::evict_one() {
  constexpr int kMostAsked = 1024;
  for (int i = 0; i < kMostAsked && !residents_.empty(); ++i) {
    Resident& oldest = *residents_.front();
    residents_.push_back(oldest);
    if (oldest.evict()) return true;
  }
  return false;
}

}  // namespace minke::net
