// The two drivers, and what their sockets share.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "runtime/net/channel.h"
#include "runtime/net/pipe.h"

namespace minke::net {

std::unique_ptr<Driver> make_epoll_driver(Loop& loop);
// Needs Linux 6.1, and a sandbox that allows it.
Result<std::unique_ptr<Driver>> make_uring_driver(Loop& loop);

// Where a loop's sockets read into, one after another.
struct ReadSpace {
  std::array<char, 128 << 10> memory;
  Pipe pipe;
};

// Large pieces are read and written with plain system calls under either driver, and spliced where
// the handler allows it: that saves copies, and the call costs little beside the bytes.
class SocketChannel : public Channel {
 public:
  void write(std::string_view bytes, std::string_view suffix) final;
  bool delivering() const final;
  Time last_taken() const final;
  uint64_t delivered_position() const final;
  bool resending_in_vain() const final;
  uint64_t output_position() const final { return sent_ + unwritten(); }
  bool may_have_reached(uint64_t position) const final;

 protected:
  SocketChannel(Loop& loop, Fd fd, Origin origin, ReadSpace& read_space)
      : Channel(loop),
        fd_(std::move(fd)),
        connecting_(origin == Origin::kDialled),
        writable_(!connecting_),
        read_space_(read_space),
        origin_(origin) {}

  enum class Read : uint8_t { kNothing, kSome, kFull };
  Read read_now();
  // Takes what recv gave when it gave no bytes: 0, or the negative errno.
  void end_input(int result);

  // Takes what send returned.
  size_t count_sent(ssize_t result, size_t wanted);
  // After writing: reports a failure, or that nothing is left.
  void conclude_flush();

  bool errors_are_immediate() const { return origin_ == Origin::kAccepted || input_ended(); }
  void release(bool abortive) override;

  Fd fd_;
  uint64_t sent_ = 0;       // Bytes that the kernel has taken.
  uint32_t in_flight_ = 0;  // Bytes that it was offered, and has not yet answered for.
  bool connecting_;
  bool writable_;  // A send may be tried now.
  bool write_failed_ = false;
  bool in_bulk_ = false;  // The last read was large, so the next may well be.

 private:
  std::optional<Read> take_shortcut();
  bool clear_for_pipe();
  void write_from(Pipe& pipe, size_t size);
  void write_now(std::string_view bytes, std::string_view suffix);
  void send_parts(std::span<std::string_view, 3> parts);

  ReadSpace& read_space_;
  Origin origin_;
  bool shut_down_ = false;
};

}  // namespace minke::net
