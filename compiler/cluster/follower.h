// Keeps one kind's objects in the mirror equal to the server's, whatever happens to the connection.
#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "compiler/cluster/api.h"
#include "compiler/cluster/mirror.h"

namespace minke::cluster {

// The server's API groups. All that wait for a CRD share one request for them.
class Discovery {
 public:
  explicit Discovery(ApiClient& client) : client_(client) {}

  // True also if the server will not say.
  bool may_have(std::string_view group, const std::stop_token& stop);

 private:
  ApiClient& client_;
  std::mutex mutex_;
  std::optional<std::set<std::string>> groups_;
  Clock::time_point stale_at_;
};

// Works on one thread of its own for as long as it exists, however many namespaces it follows.
class Follower {
 public:
  // The listings are all of one kind.
  Follower(std::vector<Listing> listings, ApiClient& client, Discovery& discovery, Mirror& mirror);

 private:
  // How far one listing has been read.
  struct Cursor {
    Listing listing;
    std::optional<std::string> version;  // Where to resume. None: list first.
    std::optional<Watch> watch;
    Clock::time_point watch_start;
    Clock::time_point not_before;  // For the next request, while there is no watch.
    Backoff backoff{Duration(250), Duration(8000)};
    std::string last_failure;
    int failed_watches = 0;  // In a row, and with no event.
    bool may_watch = true;   // While it is false, a list that works is no good news.
  };

  void run(const std::stop_token& stop);
  void follow_each_namespace();
  void list_again(Cursor& cursor, const std::stop_token& stop);
  void store(const Cursor& cursor, std::vector<Stored> objects);
  void wait_for_definition(Cursor& cursor, const std::stop_token& stop);
  void start_watch(Cursor& cursor, const std::stop_token& stop);
  void read_watches(const std::stop_token& stop);
  void read_watch(Cursor& cursor);
  void end_watch(Cursor& cursor, const Answer<>& outcome);
  void report(Cursor& cursor, const Answer<>& outcome);

  const std::vector<Listing> listings_;
  ApiClient& client_;
  Discovery& discovery_;
  Mirror& mirror_;

  std::list<Cursor> cursors_;
  bool must_split_ = false;  // The one cursor for all namespaces is forbidden.
  std::optional<Clock::time_point> undefined_since_;
  std::jthread thread_;
};

}  // namespace minke::cluster
