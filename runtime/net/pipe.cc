#include "runtime/net/pipe.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

namespace minke::net {

Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_NONBLOCK | O_CLOEXEC) != 0) return;
  out_ = Fd(ends[0]);
  in_ = Fd(ends[1]);
  constexpr int kLargestUnprivileged = 1 << 20;
  fcntl(in_.get(), F_SETPIPE_SZ, kLargestUnprivileged);
}

ssize_t Pipe::fill_from(int socket, size_t most) {
  const ssize_t size = splice(socket, nullptr, in_.get(), nullptr, most, SPLICE_F_NONBLOCK);
  if (size < 0 && (errno == EBADF || errno == EINVAL || errno == ENOSYS || errno == EPERM))
    errno = EAGAIN;
  return size;
}

size_t Pipe::empty_into(int socket, size_t size) {
  return std::max<ssize_t>(splice(out_.get(), nullptr, socket, nullptr, size, SPLICE_F_NONBLOCK),
                           0);
}

void Pipe::empty_into(char* memory, size_t size) {
  // This cannot fail. If it did, the bytes left behind would reach another client.
  if (read(out_.get(), memory, size) != static_cast<ssize_t>(size)) std::abort();
}

}  // namespace minke::net
