#include "runtime/net/drivers.h"

#include <sys/socket.h>
#include <sys/uio.h>

#include <cerrno>

#include "runtime/net/socket.h"

namespace minke::net {

void SocketChannel::write(std::string_view bytes, std::string_view suffix) {
  constexpr size_t kWorthItsOwnCall = 32 << 10;
  if (bytes.size() >= kWorthItsOwnCall && writable_ && !closed()) {
    std::string_view parts[] = {output_.view(), bytes, suffix};
    send_parts(parts);
    output_.consume(output_.size() - parts[0].size());
    bytes = parts[1];
    suffix = parts[2];
  }
  output().append(bytes, suffix);
}

bool SocketChannel::delivering() const { return unwritten() + unacknowledged_bytes(fd_.get()) > 0; }

Time SocketChannel::last_taken() const { return loop_.now() - time_since_delivery(fd_.get()); }

// Leaves in `parts` what was not sent.
void SocketChannel::send_parts(std::span<std::string_view, 3> parts) {
  iovec vectors[3];
  size_t total = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    vectors[i] = {const_cast<char*>(parts[i].data()), parts[i].size()};
    total += parts[i].size();
  }
  const msghdr message{.msg_iov = vectors, .msg_iovlen = parts.size()};
  size_t sent = count_sent(sendmsg(fd_.get(), &message, MSG_NOSIGNAL), total);
  for (std::string_view& part : parts) {
    const size_t gone = std::min(sent, part.size());
    part.remove_prefix(gone);
    sent -= gone;
  }
}

size_t SocketChannel::count_sent(ssize_t result, size_t wanted) {
  write_failed_ |= result < 0 && errno != EAGAIN;
  writable_ = result == static_cast<ssize_t>(wanted);
  return std::max<ssize_t>(result, 0);
}

void SocketChannel::conclude_flush() {
  if (write_failed_ && errors_are_immediate()) return report_failure();
  if (unwritten() > 0 || connecting_) return;
  if (shutting_down() && !std::exchange(shut_down_, true)) ::shutdown(fd_.get(), SHUT_WR);
  report_drained();
}

SocketChannel::Read SocketChannel::read_now() {
  const ssize_t size = recv(fd_.get(), read_space_.data(), read_space_.size(), 0);
  if (size <= 0) {
    end_input(size == 0 ? 0 : -errno);
    return Read::kNothing;
  }
  receive({read_space_.data(), static_cast<size_t>(size)});
  return size == std::ssize(read_space_) ? Read::kFull : Read::kSome;
}

void SocketChannel::end_input(int result) {
  if (result == -EAGAIN) return;
  // A failed send takes the socket's error, and leaves what looks like a clean end.
  const bool clean = result == 0 && !write_failed_;
  !clean&& errors_are_immediate() ? report_failure() : receive_end(clean);
}

void SocketChannel::release(bool abortive) {
  if (abortive) reset_on_close(fd_.get());
  fd_.reset();
}

}  // namespace minke::net
