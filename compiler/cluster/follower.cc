#include "compiler/cluster/follower.h"

#include "runtime/base/log.h"

namespace minke::cluster {
namespace {

using namespace std::chrono_literals;
using Cause = ApiError::Cause;

constexpr Duration kDiscoveryInterval = 10s;
// A server that is starting can deny a kind that it has. Dropping the objects would drop their
// routes.
constexpr Duration kDoubtUndefinedFor = 10s;
// A watch that ends sooner, even without an error, is not restarted at once.
constexpr Duration kHealthyWatch = 10s;
// After so many in a row, resuming may never work, or the server may come back from a backup with
// versions that mean something else.
constexpr int kMostFailedWatches = 3;
// Each open watch costs memory in kubectl and in the server. For more namespaces than this, one
// watch of them all is cheaper, if the user may have it.
constexpr size_t kMostSeparateWatches = 8;

}  // namespace

bool Discovery::may_have(std::string_view group, const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() >= stale_at_) {
    auto listed = list_groups(client_, stop);
    groups_ = listed ? std::optional(std::move(*listed)) : std::nullopt;
    stale_at_ = Clock::now() + kDiscoveryInterval;
  }
  return !groups_ || groups_->contains(std::string(group));
}

Follower::Follower(std::vector<Listing> listings, ApiClient& client, Discovery& discovery,
                   Mirror& mirror)
    : listings_(std::move(listings)), client_(client), discovery_(discovery), mirror_(mirror) {
  if (listings_.size() > kMostSeparateWatches) {
    Listing& all = cursors_.emplace_back(Cursor{{listings_[0].resource}}).listing;
    for (const Listing& listing : listings_) all.only.insert(listing.name_space);
  } else {
    follow_each_namespace();
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Follower::follow_each_namespace() {
  cursors_.clear();
  for (const Listing& listing : listings_) cursors_.push_back({listing});
}

void Follower::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    for (Cursor& cursor : cursors_) {
      if (cursor.watch || Clock::now() < cursor.not_before || stop.stop_requested()) continue;
      if (!cursor.version) list_again(cursor, stop);
      if (cursor.version) start_watch(cursor, stop);
    }
    if (!must_split_) read_watches(stop);
    if (std::exchange(must_split_, false)) follow_each_namespace();
  }
}

void Follower::list_again(Cursor& cursor, const std::stop_token& stop) {
  auto listed = list_any_version(client_, cursor.listing, stop);
  if (stop.stop_requested()) return;
  if (listed && !listed->installed) return wait_for_definition(cursor, stop);
  undefined_since_.reset();
  if (!listed) {
    cursor.not_before = Clock::now() + cursor.backoff.next();
    return report(cursor, std::unexpected(listed.error()));
  }
  store(cursor, std::move(listed->objects));
  cursor.version = std::move(listed->version);
  if (cursor.may_watch) report(cursor, {});
}

void Follower::store(const Cursor& cursor, std::vector<Stored> objects) {
  if (cursor.listing.only.empty()) return mirror_.replace(cursor.listing, std::move(objects));
  std::map<std::string, std::vector<Stored>> by_namespace;
  for (Stored& object : objects) by_namespace[object.key.name_space].push_back(std::move(object));
  for (const Listing& listing : listings_)
    mirror_.replace(listing, std::move(by_namespace[listing.name_space]));
}

void Follower::wait_for_definition(Cursor& cursor, const std::stop_token& stop) {
  const Resource& resource = *cursor.listing.resource;
  if (!undefined_since_) undefined_since_ = Clock::now();
  if (mirror_.count({&resource}) > 0 && Clock::now() - *undefined_since_ < kDoubtUndefinedFor) {
    cursor.not_before = Clock::now() + cursor.backoff.next();
    return report(cursor, api_failure("the server no longer has " + resource.full_name()));
  }
  for (const Listing& listing : listings_) mirror_.replace(listing, {});
  for (Cursor& each : cursors_) each = {each.listing};
  pause_for(kDiscoveryInterval, stop);
  while (!stop.stop_requested() && !discovery_.may_have(resource.group, stop)) pause_for(1s, stop);
}

void Follower::start_watch(Cursor& cursor, const std::stop_token& stop) {
  cursor.watch_start = Clock::now();
  Answer<Watch> started = Watch::start(client_, cursor.listing, *cursor.version, stop);
  if (started) {
    cursor.watch = std::move(*started);
  } else if (!stop.stop_requested()) {
    end_watch(cursor, std::unexpected(started.error()));
  }
}

// Waits until a watch has something to say, or a cursor's next request is due.
void Follower::read_watches(const std::stop_token& stop) {
  std::vector<pollfd> wanted;
  Clock::time_point due = Clock::time_point::max();
  for (const Cursor& cursor : cursors_) {
    wanted.push_back({.fd = cursor.watch ? cursor.watch->fd() : -1, .events = POLLIN});
    due = std::min(due, cursor.watch ? cursor.watch->deadline() : cursor.not_before);
  }
  wait_for_any(wanted, due, stop);
  auto polled = wanted.begin();
  for (Cursor& cursor : cursors_) {
    const bool readable = (polled++)->revents != 0;
    if (cursor.watch && (readable || Clock::now() >= cursor.watch->deadline())) read_watch(cursor);
  }
}

void Follower::read_watch(Cursor& cursor) {
  const Answer<bool> more = cursor.watch->read([&](WatchEvent event) {
    if (event.object) mirror_.update(std::move(*event.object));
    if (!event.version.empty() && event.version != cursor.version) {
      cursor.version = std::move(event.version);
      cursor.backoff.reset();
      cursor.failed_watches = 0;
    }
    report(cursor, {});
  });
  if (!more) return end_watch(cursor, std::unexpected(more.error()));
  if (!*more) end_watch(cursor, {});
}

void Follower::end_watch(Cursor& cursor, const Answer<>& outcome) {
  cursor.watch.reset();
  cursor.failed_watches = outcome ? 0 : std::min(cursor.failed_watches + 1, kMostFailedWatches);
  const Cause cause = outcome ? Cause::kOther : outcome.error().cause;
  cursor.may_watch = cause != Cause::kForbidden && cursor.failed_watches < kMostFailedWatches;
  // While only watches fail, lists still keep the table roughly current.
  if (!cursor.may_watch || cause != Cause::kOther) cursor.version.reset();
  report(cursor, outcome);
  const bool lasted = Clock::now() - cursor.watch_start >= kHealthyWatch;
  if (lasted) cursor.backoff.reset();
  if (!outcome || !lasted) cursor.not_before = Clock::now() + cursor.backoff.next();
}

// Only news: a server that is away for an hour costs one line.
void Follower::report(Cursor& cursor, const Answer<>& outcome) {
  const bool forbidden = !outcome && outcome.error().cause == Cause::kForbidden;
  if (forbidden && !cursor.listing.only.empty()) {
    must_split_ = true;
    return;
  }
  const std::string failure = outcome ? "" : outcome.error().message;
  if (failure == std::exchange(cursor.last_failure, failure)) return;
  if (outcome) {
    log::info("reading {} again", cursor.listing.describe());
  } else {
    log::write(forbidden ? "error" : "warning", failure + "; will try again");
  }
}

}  // namespace minke::cluster
