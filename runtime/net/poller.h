#pragma once

#include <sys/epoll.h>

#include <array>
#include <cstdint>
#include <span>

#include "runtime/base/fd.h"
#include "runtime/net/callback.h"

namespace minke::net {

class Pollable {
 public:
  virtual void on_events(uint32_t events) = 0;

 protected:
  ~Pollable() = default;
};

// An epoll instance.
class Poller {
 public:
  explicit operator bool() const { return static_cast<bool>(epoll_); }
  int fd() const { return epoll_.get(); }

  // Closing `fd` takes it out again, but events already collected still reach `target`.
  bool add(int fd, uint32_t events, Pollable& target);
  void change(int fd, uint32_t events, Pollable& target);
  // No event reaches `target` after this.
  void remove(int fd, Pollable& target);

  void collect(int timeout_ms);
  void dispatch();

 private:
  Fd epoll_{epoll_create1(EPOLL_CLOEXEC)};
  std::array<epoll_event, 256> space_;
  std::span<epoll_event> collected_;
};

// Calls back while a descriptor is ready. For all but connections, which are Channels.
class Watch final : private Pollable {
 public:
  Watch(Poller& poller, int fd, Callback callback, uint32_t events = EPOLLIN)
      : poller_(poller), fd_(fd), callback_(callback) {
    watch_for(events);
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { watch_for(0); }

  void watch_for(uint32_t events) {
    poller_.remove(fd_, *this);
    if (events != 0) poller_.add(fd_, events, *this);
  }

 private:
  void on_events(uint32_t /*events*/) override { callback_(); }

  Poller& poller_;
  int fd_;
  Callback callback_;
};

}  // namespace minke::net
