// A connection as a stream of bytes each way: a socket, or TLS over one.
//
// Input is pushed to a handler, straight from a buffer that the whole loop shares; only what the
// handler leaves is copied. Output is queued, and written once at the end of the turn. Neither side
// of this interface speaks of readiness, so epoll and io_uring both fit beneath it.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/net/buffer.h"
#include "runtime/net/loop.h"

namespace minke::net {

// A run of bytes that nobody needs to read, and the channel that they are bound for.
struct Shortcut {
  Shortcut at_most(uint64_t most) const { return {to, std::min(bytes, most)}; }

  Channel* to = nullptr;
  uint64_t bytes = 0;
};

class ChannelHandler {
 public:
  // Returns how many it took. After some, the rest are offered at once; after none, when more
  // arrive, or reading resumes, or the handler changes.
  virtual size_t on_bytes(std::string_view bytes) = 0;
  // The peer sends no more. Writing may go on.
  virtual void on_eof() = 0;
  // The channel has closed.
  virtual void on_failure() = 0;
  // All output has been written.
  virtual void on_drained() {}
  virtual void on_connected() {}

  // How many bytes the next read may bring. A few KiB may come whatever it says.
  virtual size_t read_limit() { return SIZE_MAX; }

  // Asked before a large read. Between two sockets the kernel may then move some of the bytes, and
  // on_shortcut takes the place of on_bytes for them.
  virtual Shortcut shortcut() { return {}; }
  virtual void on_shortcut(size_t /*count*/) {}

 protected:
  ~ChannelHandler() = default;
};

class Channel {
 public:
  // With this much unwritten, a producer should stop until on_drained.
  static constexpr size_t kCongestedBytes = 64 << 10;

  explicit Channel(Loop& loop) : loop_(loop) {}
  virtual ~Channel() { when_destroyed_(); }

  // May be called from on_bytes, to hand the channel to its next owner.
  void set_handler(ChannelHandler& handler) { handler_ = &handler; }
  void when_destroyed(Callback callback) { when_destroyed_ = callback; }

  Buffer& output() {
    loop_.defer(flush_task_);
    return output_;
  }
  // Like appending both to output(), but a large piece may go out without being copied.
  virtual void write(std::string_view bytes, std::string_view suffix) {
    output().append(bytes, suffix);
  }
  void write(std::string_view bytes) { write(bytes, {}); }
  virtual size_t unwritten() const { return output_.size(); }
  // The memory that unwritten output takes, and that input takes which the handler has left.
  virtual size_t output_memory() const { return output_.capacity(); }
  size_t input_memory() const { return input_.capacity(); }
  bool congested() const { return full_ || unwritten() >= kCongestedBytes; }

  // The kernel holds megabytes, so a slow peer can read for minutes before there is room to write.
  // These two ask it, and are for when a timer fires.
  virtual bool delivering() const = 0;  // Some output has not reached the peer.
  virtual Time last_taken() const = 0;  // When the peer last took some.

  // How many bytes the peer's machine has acknowledged, and whether TCP has sent the next ones
  // again and again in vain. These ask the kernel too.
  virtual uint64_t delivered_position() const { return 0; }
  virtual bool resending_in_vain() const { return false; }

  // How many bytes have been queued since the start. From on_eof or on_failure, may_have_reached is
  // false only if the peer had certainly received nothing past that position when it ended.
  virtual uint64_t output_position() const { return 0; }
  virtual bool may_have_reached(uint64_t /*position*/) const { return true; }

  void pause();
  void resume();

  // Ends the output, once it is written. on_drained follows.
  void shutdown();
  // These two drop unwritten output, and the handler hears no more. A peer takes a close for a
  // clean end, and an abort for an error.
  void close() { finish(false); }
  void abort() { finish(true); }
  bool closed() const { return closed_; }

 protected:
  // Writes output_, and then ends it if shutting_down().
  virtual void flush() = 0;
  // Starts or stops reading, to follow wants_input().
  virtual void update_reading() = 0;
  virtual void release(bool abortive) = 0;

  // What an implementation reports. Bytes may come while paused, and are kept.
  void receive(std::string_view bytes);
  void receive_end(bool clean);  // Waits behind the bytes before it.
  void report_failure();         // Does not.
  void report_drained();
  void report_connected();
  Shortcut find_shortcut() { return input_.empty() ? handler_->shortcut() : Shortcut(); }
  size_t read_limit() { return handler_->read_limit(); }
  void report_shortcut(size_t count) { handler_->on_shortcut(count); }

  bool wants_input() const { return !paused_ && !closed_ && end_ == End::kNone; }
  bool input_ended() const { return end_ != End::kNone; }
  bool shutting_down() const { return shutting_down_; }
  void flush_soon() { loop_.defer(flush_task_); }

  Loop& loop_;
  Buffer output_;
  bool full_ = false;  // Congested until it drains, however little is unwritten.

 private:
  enum class End : uint8_t { kNone, kClean, kBroken, kReported };

  size_t offer(std::string_view bytes);
  void report_end();
  void catch_up();
  void flush_unless_closed();
  void finish(bool abortive);

  ChannelHandler* handler_ = nullptr;
  Buffer input_;
  Task flush_task_{Callback::to<&Channel::flush_unless_closed>(this)};
  Task resume_task_{Callback::to<&Channel::catch_up>(this)};
  Callback when_destroyed_;
  End end_ = End::kNone;
  bool paused_ = false;
  bool closed_ = false;
  bool shutting_down_ = false;
};

using ChannelPtr = std::unique_ptr<Channel>;

}  // namespace minke::net
