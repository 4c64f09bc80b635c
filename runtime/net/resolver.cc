#include "runtime/net/resolver.h"

#include <ares.h>
#include <netdb.h>

#include <algorithm>
#include <mutex>

#include "runtime/base/text.h"

namespace minke::net {
namespace {

Resolver::Answer to_answer(int status, const ares_addrinfo* info) {
  Resolver::Answer answer;
  int ttl = INT32_MAX;
  if (info != nullptr) {
    for (const auto* node = info->nodes; node != nullptr; node = node->ai_next) {
      answer.addresses.push_back(Address::from(node->ai_addr));
      ttl = std::min(ttl, node->ai_ttl);
    }
    for (const auto* alias = info->cnames; alias != nullptr; alias = alias->next) {
      ttl = std::min(ttl, alias->ttl);
    }
  }
  if (answer.addresses.empty()) {
    if (status == ARES_SUCCESS) status = ARES_ENODATA;
    answer.error = ares_strerror(status);
    answer.final = status == ARES_ENOTFOUND || status == ARES_ENODATA;
  } else {
    answer.ttl = std::chrono::seconds(ttl);
  }
  return answer;
}

}  // namespace

struct Resolver::Socket {
  Socket(Resolver& owner, int number)
      : resolver(owner),
        fd(number),
        watch(owner.loop_.poller(), number, Callback::to<&Socket::on_ready>(this), 0) {}

  void on_ready() { resolver.process(fd); }

  Resolver& resolver;
  int fd;
  Watch watch;
};

struct Resolver::Query {
  static void on_answer(void* pointer, int status, int /*timeouts*/, ares_addrinfo* info) {
    const std::unique_ptr<Query> query(static_cast<Query*>(pointer));
    const std::unique_ptr<ares_addrinfo, decltype(&ares_freeaddrinfo)> owner(info,
                                                                             ares_freeaddrinfo);
    query->resolver.answered_.emplace_back(std::move(query->done), to_answer(status, info));
    query->resolver.loop_.defer(query->resolver.delivery_);
  }

  Resolver& resolver;
  Done done;
};

void Resolver::ChannelDeleter::operator()(ares_channeldata* channel) const {
  ares_destroy(channel);
}

Resolver::Resolver(Loop& loop, std::vector<Address> servers)
    : loop_(loop),
      servers_(std::move(servers)),
      timer_(loop.timers(), Callback::to<&Resolver::process_timeouts>(this)),
      delivery_(Callback::to<&Resolver::deliver>(this)) {}

Resolver::~Resolver() = default;

int Resolver::start() {
  static std::once_flag once;
  std::call_once(once, ares_library_init, ARES_LIB_INIT_ALL);
  // Backends' names are whole, so a cluster's "ndots:5" would only add failed queries.
  ares_options options{.timeout = 1000, .tries = 3, .ndots = 1};
  options.sock_state_cb = [](void* self, int fd, int readable, int writable) {
    static_cast<Resolver*>(self)->watch(fd, readable != 0, writable != 0);
  };
  options.sock_state_cb_data = this;
  int mask = ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES | ARES_OPT_NDOTS | ARES_OPT_SOCK_STATE_CB;
  if (!servers_.empty()) mask |= ARES_OPT_DOMAINS;  // No search list.
  ares_channel channel = nullptr;
  if (const int status = ares_init_options(&channel, &options, mask)) return status;
  std::unique_ptr<ares_channeldata, ChannelDeleter> owner(channel);
  std::vector<std::string> list;
  list.reserve(servers_.size());
  for (const Address& server : servers_) list.push_back(server.to_string());
  if (!list.empty()) {
    if (const int status = ares_set_servers_ports_csv(channel, join(list, ",").c_str()))
      return status;
  }
  channel_ = std::move(owner);
  return ARES_SUCCESS;
}

bool Resolver::in_hosts_file(const std::string& name, int family) {
  hostent* host = nullptr;
  const int status = ares_gethostbyname_file(channel_.get(), name.c_str(), family, &host);
  const std::unique_ptr<hostent, decltype(&ares_free_hostent)> owner(host, ares_free_hostent);
  return status == ARES_SUCCESS;
}

void Resolver::resolve(const std::string& name, Family family, Done done) {
  auto* const query = new Query{*this, std::move(done)};
  if (const int status = channel_ ? ARES_SUCCESS : start()) {
    return Query::on_answer(query, status, 0, nullptr);
  }
  const int wanted = family == Family::kIpv4 ? AF_INET : AF_INET6;
  // A name in /etc/hosts has only the addresses that it has there.
  if (in_hosts_file(name, wanted == AF_INET ? AF_INET6 : AF_INET) && !in_hosts_file(name, wanted)) {
    return Query::on_answer(query, ARES_ENODATA, 0, nullptr);
  }
  const ares_addrinfo_hints hints{.ai_flags = ARES_AI_NOSORT, .ai_family = wanted};
  ares_getaddrinfo(channel_.get(), name.c_str(), nullptr, &hints, Query::on_answer, query);
  set_timer();
}

void Resolver::watch(int fd, bool readable, bool writable) {
  if (!readable && !writable) {
    sockets_.erase(fd);
    return;
  }
  auto& socket = sockets_[fd];
  if (!socket) socket = std::make_unique<Socket>(*this, fd);
  socket->watch.watch_for((readable ? EPOLLIN : 0U) | (writable ? EPOLLOUT : 0U));
}

void Resolver::process(int fd) {
  ares_process_fd(channel_.get(), fd, fd);
  set_timer();
}

void Resolver::process_timeouts() { process(ARES_SOCKET_BAD); }

void Resolver::set_timer() {
  using namespace std::chrono;
  timeval left{};
  if (ares_timeout(channel_.get(), nullptr, &left) == nullptr) return timer_.stop();
  timer_.start(seconds(left.tv_sec) + microseconds(left.tv_usec) + 1ms);
}

void Resolver::deliver() {
  for (const auto& [done, answer] : std::exchange(answered_, {})) done(answer);
}

}  // namespace minke::net
