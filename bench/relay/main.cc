// The floor under any proxy: it copies bytes between loopback sockets, and reads none of them.
//
//   bench_relay epoll|io_uring LISTEN_PORT BACKEND_PORT
//
// It suits small requests and answers only, which one send always takes whole.

#include <arpa/inet.h>
#include <liburing.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>

#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/base/text.h"

namespace minke::bench {
namespace {

constexpr size_t kChunk = 4096;
constexpr unsigned kBatch = 256;

int must(int result, std::string_view what) {
  if (result >= 0) return result;
  fmt::print(stderr, "bench_relay: {} failed\n", what);
  std::exit(1);
}

class Pairs {
 public:
  Pairs(uint16_t port, uint16_t backend_port) : backend_port_(backend_port) {
    listener_ = open(port, ::bind);
    must(::listen(listener_, 1024), "listen");
  }

  int listener() const { return listener_; }
  int other(int socket) const { return others_[socket]; }

  // Gives the client a backend connection of its own.
  std::array<int, 2> join(int client) {
    const int backend = open(backend_port_, ::connect);
    others_[client] = backend;
    others_[backend] = client;
    return {client, backend};
  }

  // The other side then sees its own end.
  void end(int socket) {
    if (other(socket) >= 0) {
      ::shutdown(other(socket), SHUT_RDWR);
      others_[other(socket)] = -1;
    }
    ::close(socket);
  }

 private:
  static int open(uint16_t port, int (*attach)(int, const sockaddr*, socklen_t)) {
    const int socket = must(::socket(AF_INET, SOCK_STREAM, 0), "socket");
    const int on = 1;
    ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    must(attach(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address),
         "bind or connect");
    return socket;
  }

  uint16_t backend_port_;
  int listener_;
  std::vector<int> others_ = std::vector<int>(1 << 16, -1);
};

[[noreturn]] void relay_with_epoll(Pairs& pairs) {
  const int poller = ::epoll_create1(0);
  const auto watch = [&](int socket) {
    epoll_event wanted{EPOLLIN, {.fd = socket}};
    ::epoll_ctl(poller, EPOLL_CTL_ADD, socket, &wanted);
  };
  watch(pairs.listener());
  std::array<epoll_event, kBatch> events{};
  std::array<char, kChunk> bytes{};
  for (;;) {
    const int count = ::epoll_wait(poller, events.data(), kBatch, -1);
    for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
      const int socket = event.data.fd;
      if (socket == pairs.listener()) {
        for (const int side : pairs.join(must(::accept(socket, nullptr, nullptr), "accept")))
          watch(side);
      } else if (const ssize_t size = ::recv(socket, bytes.data(), kChunk, 0); size > 0) {
        ::send(pairs.other(socket), bytes.data(), size, MSG_NOSIGNAL);
      } else {
        pairs.end(socket);
      }
    }
  }
}

// Receives repeat by themselves, and only a failed send reports back.
class UringRelay {
 public:
  explicit UringRelay(Pairs& pairs) : pairs_(pairs) {
    must(io_uring_queue_init(4 * kBatch, &ring_,
                             IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN),
         "io_uring");
    io_uring_buf_ring_init(free_);
    io_uring_buf_reg buffers{.ring_addr = reinterpret_cast<uintptr_t>(free_),
                             .ring_entries = kBatch};
    must(io_uring_register_buf_ring(&ring_, &buffers, 0), "registering buffers");
    for (unsigned id = 0; id < kBatch; ++id) used_.push_back(id);
    give_back();
    io_uring_prep_multishot_accept(entry(pairs.listener()), pairs.listener(), nullptr, nullptr, 0);
  }

  [[noreturn]] void run() {
    std::array<io_uring_cqe*, kBatch> done{};
    for (;;) {
      io_uring_submit_and_wait(&ring_, 1);
      give_back();  // The sends have just run.
      const unsigned count = io_uring_peek_batch_cqe(&ring_, done.data(), kBatch);
      for (const io_uring_cqe* event : std::span(done).first(count)) handle(*event);
      io_uring_cq_advance(&ring_, count);
    }
  }

 private:
  static constexpr int kSend = -1;

  io_uring_sqe* entry(int tag) {
    io_uring_sqe* entry = io_uring_get_sqe(&ring_);
    entry->user_data = tag;
    return entry;
  }

  // liburing 2.3's own helper finds the entries at the wrong offset in C++.
  void give_back() {
    auto* slots = reinterpret_cast<io_uring_buf*>(free_);
    for (size_t i = 0; i < used_.size(); ++i) {
      io_uring_buf& slot = slots[(free_->tail + i) % kBatch];
      slot.addr = reinterpret_cast<uintptr_t>(&bytes_[used_[i] * kChunk]);
      slot.len = kChunk;
      slot.bid = used_[i];
    }
    io_uring_buf_ring_advance(free_, static_cast<int>(used_.size()));
    used_.clear();
  }

  void receive(int socket) {
    io_uring_sqe* request = entry(socket);
    io_uring_prep_recv_multishot(request, socket, nullptr, 0, 0);
    request->flags |= IOSQE_BUFFER_SELECT;
  }

  void handle(const io_uring_cqe& event) {
    const auto socket = static_cast<int>(event.user_data);
    if (socket == kSend) return;
    if (socket == pairs_.listener()) {
      for (const int side : pairs_.join(must(event.res, "accept"))) receive(side);
      return;
    }
    if (event.res <= 0 && event.res != -ENOBUFS) return pairs_.end(socket);
    if (event.res > 0) {
      used_.push_back(event.flags >> IORING_CQE_BUFFER_SHIFT);
      io_uring_sqe* request = entry(kSend);
      io_uring_prep_send(request, pairs_.other(socket), &bytes_[used_.back() * kChunk], event.res,
                         MSG_NOSIGNAL);
      request->flags |= IOSQE_CQE_SKIP_SUCCESS;
    }
    if ((event.flags & IORING_CQE_F_MORE) == 0) receive(socket);
  }

  alignas(4096) std::array<io_uring_buf, kBatch> slots_{};
  io_uring_buf_ring* free_ = reinterpret_cast<io_uring_buf_ring*>(slots_.data());
  Pairs& pairs_;
  io_uring ring_{};
  std::vector<char> bytes_ = std::vector<char>(kBatch * kChunk);
  std::vector<unsigned> used_;
};

}  // namespace
}  // namespace minke::bench

int main(int argc, char** argv) {
  using minke::parse_integer;
  minke::bench::must(argc == 4 ? 0 : -1, "reading the arguments");
  minke::bench::Pairs pairs(parse_integer<uint16_t>(argv[2]).value_or(0),
                            parse_integer<uint16_t>(argv[3]).value_or(0));
  if (std::string_view(argv[1]) == "epoll") minke::bench::relay_with_epoll(pairs);
  minke::bench::UringRelay(pairs).run();
}
