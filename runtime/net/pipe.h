#pragma once

#include <sys/types.h>

#include <cstddef>

#include "runtime/base/fd.h"

namespace minke::net {

// Carries bytes from one socket to another without copying them. It is emptied after each filling,
// so one serves all the sockets of a loop.
class Pipe {
 public:
  Pipe();

  // Like recv. Where splice is not allowed, it fails with EAGAIN.
  ssize_t fill_from(int socket, size_t most);
  // How many of its `size` bytes the socket took.
  size_t empty_into(int socket, size_t size);
  void empty_into(char* memory, size_t size);

 private:
  Fd in_;
  Fd out_;
};

}  // namespace minke::net
