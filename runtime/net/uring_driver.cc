// Sockets on io_uring: one system call a turn sends for every connection and collects what each
// has received. A receive takes one small buffer, and is armed again only if more is wanted. One
// that stayed armed would empty the socket into memory before back-pressure could stop it.

#include <poll.h>

#include <cerrno>

#include "runtime/net/drivers.h"
#include "runtime/net/ring.h"

namespace minke::net {
namespace {

class UringSocket;

enum Operation : uint8_t { kReceive = 1, kSend = 2, kConnect = 4 };
constexpr uint64_t kOperationMask = 7;
constexpr uint64_t kIgnoredTag = 0;
constexpr uint64_t kPollerTag = 1;

// What the kernel refers to. It outlives its socket until every operation has completed.
struct InFlight : Link<InFlight> {
  uint64_t tag(Operation operation) const { return reinterpret_cast<uint64_t>(this) | operation; }

  UringSocket* socket = nullptr;
  Buffer sending;
  uint8_t operations = 0;
};

class UringSocket final : public SocketChannel, Pollable {
 public:
  UringSocket(Loop& loop, Fd fd, Origin origin, ReadSpace& read_space, Ring& ring, InFlight& flight)
      : SocketChannel(loop, std::move(fd), origin, read_space), ring_(ring), flight_(&flight) {
    flight.socket = this;
    if (!connecting_) {
      arm_receive();
      return;
    }
    queue(kConnect,
          [&](io_uring_sqe* entry) { io_uring_prep_poll_add(entry, fd_.get(), POLLOUT); });
  }
  ~UringSocket() override { forget(); }

  size_t unwritten() const override {
    return output_.size() + (flight_ != nullptr ? flight_->sending.size() : 0);
  }

  size_t output_memory() const override {
    return output_.capacity() + (flight_ != nullptr ? flight_->sending.capacity() : 0);
  }

  void on_completion(Operation operation, int result, std::string_view received) {
    if (operation == kReceive) return on_received(result, received);
    if (operation == kSend) return on_sent(result);
    if (result < 0 || (result & POLLERR) != 0) return report_failure();
    connecting_ = false;
    writable_ = true;
    flush_soon();
    update_reading();
    report_connected();
  }

 private:
  template <typename Prepare>
  void queue(Operation operation, Prepare prepare) {
    io_uring_sqe& entry = ring_.next_entry();
    prepare(&entry);
    entry.user_data = flight_->tag(operation);
    flight_->operations |= operation;
    queued_at_ = ring_.submissions();
  }

  bool pending(Operation operation) const { return (flight_->operations & operation) != 0; }

  void arm_receive() {
    queue(kReceive, [&](io_uring_sqe* entry) {
      io_uring_prep_recv(entry, fd_.get(), nullptr, Ring::kBufferBytes, 0);
      entry->flags |= IOSQE_BUFFER_SELECT;
      entry->buf_group = 0;
      entry->ioprio |= IORING_RECVSEND_POLL_FIRST;
    });
  }

  void cancel(Operation operation) {
    io_uring_sqe& entry = ring_.next_entry();
    io_uring_prep_cancel64(&entry, flight_->tag(operation), 0);
    entry.user_data = kIgnoredTag;
  }

  void on_received(int result, std::string_view bytes) {
    const bool interrupted = result == -ENOBUFS;
    more_to_read_ = bytes.size() == Ring::kBufferBytes || interrupted;
    if (!bytes.empty()) receive(bytes);
    if (bytes.empty() && !interrupted) end_input(result);
    if (!closed()) read_rest();
  }

  void read_rest() {
    if (more_to_read_ && wants_input()) more_to_read_ = read_now() == Read::kFull;
    update_reading();
  }

  void update_reading() override {
    if (closed() || connecting_ || pending(kReceive)) return;
    if (wants_input() && !more_to_read_) return arm_receive();
    loop_.yield(read_task_);
  }

  // With no receive armed, only epoll can tell of a reset.
  void read_or_watch() {
    if (closed() || pending(kReceive)) return;
    if (wants_input()) return read_rest();
    if (errors_are_immediate() && !watched_)
      watched_ = loop_.poller().add(fd_.get(), EPOLLET, *this);
  }

  void on_events(uint32_t events) override {
    if ((events & EPOLLERR) != 0) report_failure();
  }

  void flush() override {
    if (!connecting_ && !write_failed_ && !pending(kSend) && unwritten() > 0) {
      if (flight_->sending.empty()) flight_->sending = std::move(output_);
      const std::string_view bytes = flight_->sending.view();
      queue(kSend, [&](io_uring_sqe* entry) {
        io_uring_prep_send(entry, fd_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      });
      in_flight_ = bytes.size();
      writable_ = false;
    }
    conclude_flush();
  }

  void on_sent(int result) {
    write_failed_ |= result < 0 && result != -EAGAIN;
    flight_->sending.consume(std::max(result, 0));
    sent_ += std::max(result, 0);
    in_flight_ = 0;
    writable_ = flight_->sending.empty();
    flush_soon();
  }

  void release(bool abortive) override {
    forget();
    SocketChannel::release(abortive);
  }

  void forget() {
    if (flight_ == nullptr) return;
    if (watched_) loop_.poller().remove(fd_.get(), *this);
    for (const Operation operation : {kReceive, kSend, kConnect}) {
      if (pending(operation)) cancel(operation);
    }
    // A queued entry names the descriptor, whose number is about to be free for another.
    if (queued_at_ == ring_.submissions()) ring_.submit();
    flight_->socket = nullptr;
    if (flight_->operations == 0) delete flight_;
    flight_ = nullptr;
  }

  Ring& ring_;
  InFlight* flight_;
  Task read_task_{Callback::to<&UringSocket::read_or_watch>(this)};
  uint64_t queued_at_ = 0;
  bool more_to_read_ = false;
  bool watched_ = false;
};

class UringDriver final : public Driver {
 public:
  UringDriver(Loop& loop, std::unique_ptr<Ring> ring) : loop_(loop), ring_(std::move(ring)) {}
  ~UringDriver() override {
    ring_.reset();
    while (InFlight* flight = flights_.pop_front()) delete flight;
  }

  std::string_view name() const override { return "io_uring"; }

  ChannelPtr adopt(Fd fd, Origin origin) override {
    flights_.push_back(*new InFlight);
    return std::make_unique<UringSocket>(loop_, std::move(fd), origin, read_space_, *ring_,
                                         *flights_.back());
  }

  void wait(int timeout_ms) override {
    if (!std::exchange(poller_armed_, true)) {
      io_uring_sqe& entry = ring_->next_entry();
      io_uring_prep_poll_add(&entry, loop_.poller().fd(), POLLIN);
      entry.user_data = kPollerTag;
    }
    ring_->submit_and_wait(timeout_ms);
    loop_.timers().set_now(Clock::now());
    ring_->for_each_completion([this](const Ring::Completion& done) {
      if (done.tag == kPollerTag) poller_armed_ = false;
      if (done.tag > kPollerTag) complete(done);
    });
    if (poller_armed_) return;
    loop_.poller().collect(0);
    loop_.poller().dispatch();
  }

 private:
  static void complete(const Ring::Completion& done) {
    auto* const flight = reinterpret_cast<InFlight*>(done.tag & ~kOperationMask);
    const auto operation = static_cast<Operation>(done.tag & kOperationMask);
    flight->operations &= ~operation;
    if (flight->socket != nullptr)
      return flight->socket->on_completion(operation, done.result, done.received);
    if (flight->operations == 0) delete flight;
  }

  Loop& loop_;
  std::unique_ptr<Ring> ring_;
  List<InFlight> flights_;
  bool poller_armed_ = false;
  ReadSpace read_space_;
};

}  // namespace

Result<std::unique_ptr<Driver>> make_uring_driver(Loop& loop) {
  auto ring = Ring::create();
  if (!ring) return fail(ring);
  return std::make_unique<UringDriver>(loop, std::move(*ring));
}

}  // namespace minke::net
