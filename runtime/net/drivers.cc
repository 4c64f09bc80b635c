#include "runtime/net/drivers.h"

#include <sys/socket.h>
#include <sys/uio.h>

#include <cerrno>

#include "runtime/net/socket.h"

namespace minke::net {
namespace {

constexpr size_t kWorthItsOwnCall = 32 << 10;

}  // namespace

void SocketChannel::write(std::string_view bytes, std::string_view suffix) {
  if (bytes.size() >= kWorthItsOwnCall && writable_ && !closed()) return write_now(bytes, suffix);
  output().append(bytes, suffix);
}

void SocketChannel::write_now(std::string_view bytes, std::string_view suffix) {
  std::string_view parts[] = {output_.view(), bytes, suffix};
  send_parts(parts);
  output_.consume(output_.size() - parts[0].size());
  output().append(parts[1], parts[2]);
}

// Sends what is queued, since that must go first.
bool SocketChannel::clear_for_pipe() {
  if (closed() || write_failed_ || !writable_) return false;
  if (!output_.empty()) write_now({}, {});
  return writable_;
}

void SocketChannel::write_from(Pipe& pipe, size_t size) {
  const size_t left = size - pipe.empty_into(fd_.get(), size);
  sent_ += size - left;
  if (left == 0) return;
  pipe.empty_into(output_.reserve(left), left);
  output_.commit(left);
  write_now({}, {});   // Finds out whether the socket is full or broken.
  full_ = !writable_;  // More would only be copied.
}

bool SocketChannel::delivering() const { return unwritten() + unacknowledged_bytes(fd_.get()) > 0; }

Time SocketChannel::last_taken() const { return loop_.now() - time_since_delivery(fd_.get()); }

uint64_t SocketChannel::delivered_position() const {
  return sent_ - std::min<uint64_t>(sent_, unacknowledged_bytes(fd_.get()));
}

// One or two repeats are ordinary loss.
bool SocketChannel::resending_in_vain() const { return retransmissions(fd_.get()) > 2; }

// A FIN acknowledges all that its sender had received. A reset says nothing of the kind, and can
// pass for a FIN while a send that may have taken its error is in flight.
bool SocketChannel::may_have_reached(uint64_t position) const {
  const bool saw_fin = input_ended() && !closed() && (in_flight_ == 0 || sent_ <= position);
  return sent_ + in_flight_ > position + (saw_fin ? unacknowledged_bytes(fd_.get()) : 0);
}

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
  const size_t count = std::max<ssize_t>(result, 0);
  sent_ += count;
  return count;
}

void SocketChannel::conclude_flush() {
  if (write_failed_ && errors_are_immediate()) return report_failure();
  if (unwritten() > 0 || connecting_) return;
  if (shutting_down() && !std::exchange(shut_down_, true)) ::shutdown(fd_.get(), SHUT_WR);
  report_drained();
}

SocketChannel::Read SocketChannel::read_now() {
  if (const auto read = in_bulk_ ? take_shortcut() : std::nullopt) return *read;
  auto& memory = read_space_.memory;
  const size_t most = std::min(memory.size(), read_limit());
  const ssize_t size = recv(fd_.get(), memory.data(), most, 0);
  if (size <= 0) {
    end_input(size == 0 ? 0 : -errno);
    return Read::kNothing;
  }
  in_bulk_ = static_cast<size_t>(size) >= kWorthItsOwnCall;
  receive({memory.data(), static_cast<size_t>(size)});
  return static_cast<size_t>(size) == most ? Read::kFull : Read::kSome;
}

// Nothing, if recv must do the work. It also has the last word on whether the socket is empty or
// at its end: splice stops short at urgent data.
std::optional<SocketChannel::Read> SocketChannel::take_shortcut() {
  const Shortcut shortcut = find_shortcut();
  auto* const to = dynamic_cast<SocketChannel*>(shortcut.to);
  if (to == nullptr || shortcut.bytes < kWorthItsOwnCall || !to->clear_for_pipe()) return {};
  // What the other socket does not take must be copied after all.
  const size_t room = std::max(room_to_send(to->fd_.get()), kWorthItsOwnCall);
  const ssize_t size = read_space_.pipe.fill_from(fd_.get(), shortcut.at_most(room).bytes);
  if (size == 0 || (size < 0 && errno == EAGAIN)) return {};
  if (size < 0) {
    end_input(-errno);
    return Read::kNothing;
  }
  in_bulk_ = static_cast<size_t>(size) >= kWorthItsOwnCall;
  to->write_from(read_space_.pipe, size);
  report_shortcut(size);
  return Read::kFull;
}

void SocketChannel::end_input(int result) {
  if (result == -EAGAIN) return;
  // A failed send takes the socket's error, and leaves what looks like a clean end.
  const bool clean = result == 0 && !write_failed_;
  if (!clean && errors_are_immediate()) return report_failure();
  receive_end(clean);
}

void SocketChannel::release(bool abortive) {
  if (abortive) reset_on_close(fd_.get());
  fd_.reset();
}

}  // namespace minke::net
