#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/net/address.h"
#include "runtime/net/loop.h"

struct ares_channeldata;

namespace minke::net {

// Looks names up without blocking, with c-ares.
class Resolver {
 public:
  enum class Family : uint8_t { kIpv4, kIpv6 };

  struct Answer {
    std::vector<Address> addresses;  // With port 0.
    std::chrono::seconds ttl{0};
    std::string error;   // Why there are none.
    bool final = false;  // A server said that there are none, as opposed to saying nothing.
  };
  using Done = std::function<void(const Answer&)>;

  // With no servers, those of /etc/resolv.conf.
  Resolver(Loop& loop, std::vector<Address> servers);
  ~Resolver();

  // Each family is asked for by itself, so that the fate of one query cannot hide the other's.
  // `done` is called from the loop, never from here.
  void resolve(const std::string& name, Family family, Done done);

 private:
  struct Socket;
  struct Query;
  struct ChannelDeleter {
    void operator()(ares_channeldata* channel) const;
  };

  int start();
  bool in_hosts_file(const std::string& name, int family);
  void watch(int fd, bool readable, bool writable);
  void process(int fd);
  void process_timeouts();
  void set_timer();
  void deliver();

  Loop& loop_;
  std::vector<Address> servers_;
  std::map<int, std::unique_ptr<Socket>> sockets_;
  std::vector<std::pair<Done, Answer>> answered_;
  Timer timer_;
  Task delivery_;
  std::unique_ptr<ares_channeldata, ChannelDeleter> channel_;  // Last: its end calls back.
};

}  // namespace minke::net
