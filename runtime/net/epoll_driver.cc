// Sockets on edge-triggered epoll. Each is registered once, for everything. A short read is taken
// to have emptied the socket, so a request costs one recv and one send on each side.

#include <sys/socket.h>
#include <sys/uio.h>

#include <cerrno>
#include <span>

#include "runtime/net/channel.h"
#include "runtime/net/drivers.h"
#include "runtime/net/socket.h"

namespace minke::net {
namespace {

constexpr size_t kReadBytes = 128 << 10;
constexpr size_t kWorthItsOwnWrite = 32 << 10;

class EpollSocket final : public Channel, public Pollable {
 public:
  EpollSocket(Loop& loop, Fd fd, Origin origin, std::span<char> read_space)
      : Channel(loop),
        fd_(std::move(fd)),
        read_space_(read_space),
        origin_(origin),
        connecting_(origin == Origin::kDialled),
        writable_(!connecting_) {}

  void on_events(uint32_t events) override {
    if (closed()) return;
    if ((events & EPOLLERR) != 0 && (connecting_ || errors_are_immediate()))
      return report_failure();
    if ((events & EPOLLOUT) != 0 && !std::exchange(writable_, true)) flush_soon();
    if (std::exchange(connecting_, false)) report_connected();
    hung_up_ |= (events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR)) != 0;
    readable_ |= hung_up_ || (events & EPOLLIN) != 0;
    read_once();
  }

  void write(std::string_view bytes, std::string_view suffix) override {
    if (bytes.size() >= kWorthItsOwnWrite && writable_ && !closed()) {
      std::string_view parts[] = {output_.view(), bytes, suffix};
      send_parts(parts);
      output_.consume(output_.size() - parts[0].size());
      bytes = parts[1];
      suffix = parts[2];
    }
    output().append(bytes, suffix);
  }

 private:
  bool errors_are_immediate() const { return origin_ == Origin::kAccepted || input_ended(); }

  void read_once() {
    if (!readable_ || !wants_input()) return;
    const ssize_t size = recv(fd_.get(), read_space_.data(), read_space_.size(), 0);
    readable_ = size == std::ssize(read_space_) || (size > 0 && hung_up_);
    if (size > 0) {
      receive({read_space_.data(), static_cast<size_t>(size)});
      update_reading();
    } else if (size == 0 || errno != EAGAIN) {
      // A failed send takes the socket's error, and leaves what looks like a clean end.
      receive_end(size == 0 && !write_failed_);
    }
  }

  void update_reading() override {
    if (readable_ && wants_input()) loop_.yield(read_task_);
  }

  void flush() override {
    if (writable_ && !output_.empty()) {
      const ssize_t sent = send(fd_.get(), output_.view().data(), output_.size(), MSG_NOSIGNAL);
      output_.consume(count_sent(sent, output_.size()));
    }
    if (write_failed_ && errors_are_immediate()) return report_failure();
    if (!output_.empty() || connecting_) return;
    if (shutting_down() && !std::exchange(shut_down_, true)) ::shutdown(fd_.get(), SHUT_WR);
    report_drained();
  }

  // Leaves in `parts` what was not sent.
  void send_parts(std::span<std::string_view, 3> parts) {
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

  size_t count_sent(ssize_t result, size_t wanted) {
    write_failed_ |= result < 0 && errno != EAGAIN;
    writable_ = result == static_cast<ssize_t>(wanted);
    return std::max<ssize_t>(result, 0);
  }

  void release(bool abortive) override {
    if (abortive) reset_on_close(fd_.get());
    fd_.reset();
  }

  Fd fd_;
  std::span<char> read_space_;
  Task read_task_{Callback::to<&EpollSocket::read_once>(this)};
  Origin origin_;
  bool connecting_;
  bool writable_;
  bool readable_ = false;
  bool hung_up_ = false;
  bool write_failed_ = false;
  bool shut_down_ = false;
};

class EpollDriver final : public Driver {
 public:
  explicit EpollDriver(Loop& loop) : loop_(loop) {}

  std::string_view name() const override { return "epoll"; }

  ChannelPtr adopt(Fd fd, Origin origin) override {
    const int number = fd.get();
    auto socket = std::make_unique<EpollSocket>(loop_, std::move(fd), origin, read_space_);
    constexpr uint32_t kEverything = EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET;
    return loop_.poller().add(number, kEverything, *socket) ? std::move(socket) : nullptr;
  }

  void wait(int timeout_ms) override {
    loop_.poller().collect(timeout_ms);
    loop_.timers().set_now(Clock::now());
    loop_.poller().dispatch();
  }

 private:
  Loop& loop_;
  std::array<char, kReadBytes> read_space_;
};

}  // namespace

std::unique_ptr<Driver> make_epoll_driver(Loop& loop) {
  return std::make_unique<EpollDriver>(loop);
}

}  // namespace minke::net
