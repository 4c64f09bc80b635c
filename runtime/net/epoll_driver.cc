// Sockets on edge-triggered epoll. Each is registered for everything, and that changes only while
// it is paused. A short read is taken to have emptied the socket, so a request costs one recv and
// one send on each side.

#include <sys/socket.h>

#include "runtime/net/drivers.h"

namespace minke::net {
namespace {

constexpr uint32_t kArrivals = EPOLLIN | EPOLLPRI;
constexpr uint32_t kEverything = kArrivals | EPOLLOUT | EPOLLRDHUP | EPOLLET;

class EpollSocket final : public SocketChannel, public Pollable {
 public:
  EpollSocket(Loop& loop, Fd fd, Origin origin, ReadSpace& read_space)
      : SocketChannel(loop, std::move(fd), origin, read_space) {}

  void on_events(uint32_t events) override {
    if (closed()) return;
    if ((events & EPOLLERR) != 0 && (connecting_ || errors_are_immediate()))
      return report_failure();
    if ((events & EPOLLOUT) != 0 && !std::exchange(writable_, true)) flush_soon();
    if (std::exchange(connecting_, false)) report_connected();
    if (readable_ && !wants_input()) hear_arrivals(false);
    read_until_empty_ |= (events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR | EPOLLPRI)) != 0;
    readable_ |= read_until_empty_ || (events & EPOLLIN) != 0;
    read_once();
  }

 private:
  void read_once() {
    if (!readable_ || !wants_input()) return;
    const Read read = read_now();
    readable_ = read == Read::kFull || (read == Read::kSome && read_until_empty_);
    if (!readable_) hear_arrivals(true);
    update_reading();
  }

  // While a paused socket has bytes waiting, each further packet would wake the loop in vain. On
  // hearing them again, epoll reports any that came meanwhile.
  void hear_arrivals(bool wanted) {
    if (closed() || std::exchange(hears_arrivals_, wanted) == wanted) return;
    loop_.poller().change(fd_.get(), wanted ? kEverything : kEverything & ~kArrivals, *this);
  }

  void update_reading() override {
    if (readable_ && wants_input()) loop_.yield(read_task_);
  }

  void flush() override {
    if (writable_ && !output_.empty()) {
      const ssize_t sent = send(fd_.get(), output_.view().data(), output_.size(), MSG_NOSIGNAL);
      output_.consume(count_sent(sent, output_.size()));
    }
    conclude_flush();
  }

  Task read_task_{Callback::to<&EpollSocket::read_once>(this)};
  bool readable_ = false;
  bool hears_arrivals_ = true;
  bool read_until_empty_ = false;  // A read stops short before the end, and before urgent data.
};

class EpollDriver final : public Driver {
 public:
  explicit EpollDriver(Loop& loop) : loop_(loop) {}

  std::string_view name() const override { return "epoll"; }

  ChannelPtr adopt(Fd fd, Origin origin) override {
    const int number = fd.get();
    auto socket = std::make_unique<EpollSocket>(loop_, std::move(fd), origin, read_space_);
    return loop_.poller().add(number, kEverything, *socket) ? std::move(socket) : nullptr;
  }

  void wait(int timeout_ms) override {
    loop_.poller().collect(timeout_ms);
    loop_.timers().set_now(Clock::now());
    loop_.poller().dispatch();
  }

 private:
  Loop& loop_;
  ReadSpace read_space_;
};

}  // namespace

std::unique_ptr<Driver> make_epoll_driver(Loop& loop) {
  return std::make_unique<EpollDriver>(loop);
}

}  // namespace minke::net
