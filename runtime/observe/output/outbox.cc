#include "runtime/observe/output/outbox.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <csignal>

#include "runtime/net/buffer.h"

namespace minke::observe {

using namespace std::chrono_literals;

bool EventQueue::take(const std::function<void(const Event&)>& use) {
  const uint64_t count = taken_.load(std::memory_order_relaxed);
  if (count == pushed_.load()) return false;
  use(*slots_[count % slots_.size()].for_reader());
  taken_.store(count + 1);
  return true;
}

void EventQueue::ring() const { eventfd_write(bell_, 1); }

Outbox::Outbox(size_t capacity, size_t batch)
    : capacity_(capacity),
      batch_(std::min(batch, capacity)),
      bell_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {}

EventQueue& Outbox::add_queue() {
  const std::scoped_lock lock(mutex_);
  return queues_.emplace_back(capacity_, batch_, bell_.get());
}

uint64_t Outbox::dropped() const {
  const std::scoped_lock lock(mutex_);
  uint64_t sum = 0;
  for (const EventQueue& queue : queues_) sum += queue.dropped();
  return sum;
}

void Outbox::close() {
  give_up_at_ = net::Clock::now() + kLastFlush;
  eventfd_write(bell_.get(), 1);
}

void Outbox::run(net::Duration delay, const std::function<bool()>& send_batch) {
  for (bool last = false, more = false; (more || !last) && !out_of_time();) {
    if (!more && !closed()) wait_for_bell(delay);
    last = closed();
    more = send_batch();
  }
}

bool Outbox::take_batch(const std::function<void(const Event&)>& use) {
  const std::scoped_lock lock(mutex_);
  size_t count = 0;
  for (size_t i = 0; i < queues_.size() && count < batch_; ++i) {
    EventQueue& queue = queues_[next_queue_++ % queues_.size()];
    while (count < batch_ && queue.take(use)) ++count;
  }
  return count == batch_;
}

void Outbox::pause(net::Duration time) const {
  const net::Time end = net::Clock::now() + time;
  for (net::Duration left = time; left > 0s && !closed(); left = end - net::Clock::now()) {
    std::this_thread::sleep_for(std::min<net::Duration>(left, 50ms));
  }
}

void Outbox::wait_for_bell(net::Duration most) const {
  pollfd bell{.fd = bell_.get(), .events = POLLIN};
  eventfd_t rings = 0;
  if (poll(&bell, 1, std::chrono::ceil<std::chrono::milliseconds>(most).count()) > 0)
    eventfd_read(bell.fd, &rings);
}

Sender::Sender(Outbox& outbox, std::function<void()> work) : outbox_(outbox) {
  // The thread inherits this mask, so that the gateway's signals never go to it.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  std::promise<void> done;
  done_ = done.get_future();
  thread_ = std::thread([work = std::move(work), done = std::move(done)]() mutable {
    work();
    net::free_spare_blocks();
    done.set_value();
  });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Sender::~Sender() {
  outbox_.close();
  if (done_.wait_for(Outbox::kLastFlush + 500ms) == std::future_status::ready) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

}  // namespace minke::observe
