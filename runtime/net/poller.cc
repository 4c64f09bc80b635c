#include "runtime/net/poller.h"

#include <algorithm>

namespace minke::net {

bool Poller::add(int fd, uint32_t events, Pollable& target) {
  epoll_event event{.events = events, .data = {.ptr = &target}};
  return epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, fd, &event) == 0;
}

void Poller::change(int fd, uint32_t events, Pollable& target) {
  epoll_event event{.events = events, .data = {.ptr = &target}};
  epoll_ctl(epoll_.get(), EPOLL_CTL_MOD, fd, &event);
}

void Poller::remove(int fd, Pollable& target) {
  epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, fd, nullptr);
  for (epoll_event& event : collected_) {
    if (event.data.ptr == &target) event.data.ptr = nullptr;
  }
}

void Poller::collect(int timeout_ms) {
  const int count = epoll_wait(epoll_.get(), space_.data(), space_.size(), timeout_ms);
  collected_ = std::span(space_).first(std::max(count, 0));
}

void Poller::dispatch() {
  for (const epoll_event& event : collected_) {
    if (event.data.ptr != nullptr) static_cast<Pollable*>(event.data.ptr)->on_events(event.events);
  }
  collected_ = {};
}

}  // namespace minke::net
