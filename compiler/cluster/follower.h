// Keeps one listing of the mirror equal to the server's, whatever happens to the connection.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <thread>

#include "compiler/cluster/kubectl.h"
#include "compiler/cluster/mirror.h"

namespace minke::cluster {

// The server's API groups. All that wait for a CRD share one request for them.
class Discovery {
 public:
  explicit Discovery(const Kubectl& kubectl) : kubectl_(kubectl) {}

  // True also if the server will not say.
  bool may_have(std::string_view group, const std::stop_token& stop);

 private:
  const Kubectl& kubectl_;
  std::mutex mutex_;
  std::optional<std::set<std::string>> groups_;
  Clock::time_point stale_at_;
};

// Works on a thread of its own for as long as it exists.
class Follower {
 public:
  Follower(Listing listing, const Kubectl& kubectl, Discovery& discovery, Mirror& mirror);

 private:
  void run(const std::stop_token& stop);
  Answer<> list_again(const std::stop_token& stop);
  Answer<> wait_for_definition(const std::stop_token& stop);
  Answer<> watch_once(const std::stop_token& stop);
  void report(const Answer<>& outcome);

  const Listing listing_;
  const Kubectl& kubectl_;
  Discovery& discovery_;
  Mirror& mirror_;

  std::optional<std::string> version_;  // Where to resume. None: list first.
  std::optional<Clock::time_point> undefined_since_;
  Backoff backoff_{Duration(250), Duration(8000)};
  std::string last_failure_;
  int failed_watches_ = 0;  // In a row, and with no event.
  bool may_watch_ = true;   // While it is false, a list that works is no good news.
  std::jthread thread_;
};

}  // namespace minke::cluster
