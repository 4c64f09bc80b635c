#include "runtime/net/listener.h"

#include <cerrno>

#include "runtime/base/log.h"

namespace minke::net {

using namespace std::chrono_literals;

Listener::Listener(Loop& loop, Fd socket, Hooks hooks)
    : loop_(loop),
      socket_(std::move(socket)),
      hooks_(std::move(hooks)),
      watch_(loop.poller(), socket_.get(), Callback::to<&Listener::accept_some>(this)),
      rest_(loop.timers(), Callback::to<&Listener::listen_again>(this)) {}

void Listener::empty_queue() {
  constexpr int kLongestQueue = 1 << 16;
  for (int i = 0; i < kLongestQueue && accept_one();) ++i;
}

bool Listener::accept_one() {
  sockaddr_storage storage;
  socklen_t size = sizeof storage;
  auto* const peer = reinterpret_cast<sockaddr*>(&storage);
  Fd fd(accept4(socket_.get(), peer, &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (!fd) return errno == ECONNABORTED;
  hooks_.accept(std::move(fd), Address::from(peer));
  return true;
}

void Listener::accept_some() {
  // Bounded, so that a flood of new connections does not starve the open ones.
  constexpr int kMostPerTurn = 32;
  int accepted = 0;
  while (accepted < kMostPerTurn && hooks_.has_room() && accept_one()) ++accepted;
  // Only now is a client known to be waiting.
  if (accepted > 0 || (hooks_.has_room() && errno == EAGAIN)) return;
  if (loop_.now() >= next_warning_) {
    log::warning("no room for more connections: idle ones will be closed, and new ones may wait");
    next_warning_ = loop_.now() + 60s;
  }
  if (loop_.evict_one()) return;
  hooks_.on_full();
  watch_.watch_for(0);
  rest_.start(20ms);
}

}  // namespace minke::net
