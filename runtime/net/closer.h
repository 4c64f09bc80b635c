#pragma once

#include "runtime/net/channel.h"

namespace minke::net {

enum class Ending : uint8_t {
  kClose,
  // The peer may still be sending. Closing with input unread sends a reset, which can destroy our
  // last words before they are read; so stop writing, discard input for a while, and then close.
  kLinger,
  kAbort,
};

// Takes over a channel, writes what is left in it, and ends it. Gives up on a peer that takes
// nothing for as long as `patience`.
void close_after_writing(Loop& loop, ChannelPtr channel, Ending ending, Duration patience);

// Whether that is still under way for any channel of this thread.
bool is_closing_any();

}  // namespace minke::net
