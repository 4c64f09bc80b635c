#pragma once

#include <functional>

#include "runtime/net/address.h"
#include "runtime/net/loop.h"

namespace minke::net {

// Accepts connections on one socket. With no room for another, it closes an idle one, or else
// leaves newcomers in the kernel's queue for a moment.
class Listener {
 public:
  struct Hooks {
    std::function<bool()> has_room;
    std::function<void(Fd socket, const Address& peer)> accept;
    std::function<void()> on_full = [] {};  // A client waits, and this loop has nothing idle.
  };

  Listener(Loop& loop, Fd socket, Hooks hooks);

  // Closing a listener resets the connections that wait in its queue, so call this first.
  void empty_queue();

 private:
  bool accept_one();
  void accept_some();
  void listen_again() { watch_.watch_for(EPOLLIN); }

  Loop& loop_;
  Fd socket_;
  Hooks hooks_;
  Watch watch_;
  Timer rest_;
  Time next_warning_;
};

}  // namespace minke::net
