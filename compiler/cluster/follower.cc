#include "compiler/cluster/follower.h"

#include "compiler/cluster/api.h"
#include "runtime/base/log.h"

namespace minke::cluster {
namespace {

using namespace std::chrono_literals;

constexpr Duration kDiscoveryInterval = 10s;
// A server that is starting can deny a kind that it has. Dropping the objects would drop their
// routes.
constexpr Duration kDoubtUndefinedFor = 10s;
// A watch that ends sooner, even without an error, is not restarted at once.
constexpr Duration kHealthyWatch = 10s;
// After so many in a row, resuming may never work, or the server may come back from a backup with
// versions that mean something else.
constexpr int kMostFailedWatches = 3;

}  // namespace

bool Discovery::may_have(std::string_view group, const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  if (Clock::now() >= stale_at_) {
    auto listed = list_groups(kubectl_, stop);
    groups_ = listed ? std::optional(std::move(*listed)) : std::nullopt;
    stale_at_ = Clock::now() + kDiscoveryInterval;
  }
  return !groups_ || groups_->contains(std::string(group));
}

Follower::Follower(Listing listing, const Kubectl& kubectl, Discovery& discovery, Mirror& mirror)
    : listing_(std::move(listing)),
      kubectl_(kubectl),
      discovery_(discovery),
      mirror_(mirror),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Follower::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const bool watching = version_.has_value();
    const Clock::time_point start = Clock::now();
    const Answer<> outcome = watching ? watch_once(stop) : list_again(stop);
    if (stop.stop_requested()) return;
    if (!outcome || may_watch_) report(outcome);
    if (watching && Clock::now() - start >= kHealthyWatch) backoff_.reset();
    if (!outcome || (watching && Clock::now() - start < kHealthyWatch))
      pause_for(backoff_.next(), stop);
  }
}

Answer<> Follower::list_again(const std::stop_token& stop) {
  auto listed = list(kubectl_, listing_, stop);
  if (listed && !listed->installed) return wait_for_definition(stop);
  undefined_since_.reset();
  if (!listed) return std::unexpected(listed.error());
  mirror_.replace(listing_, std::move(listed->objects));
  version_ = std::move(listed->version);
  return {};
}

Answer<> Follower::wait_for_definition(const std::stop_token& stop) {
  if (!undefined_since_) undefined_since_ = Clock::now();
  if (mirror_.count(listing_) > 0 && Clock::now() - *undefined_since_ < kDoubtUndefinedFor) {
    return std::unexpected(
        ApiError{.message = "the server no longer has " + listing_.resource->full_name()});
  }
  mirror_.replace(listing_, {});
  pause_for(kDiscoveryInterval, stop);
  while (!stop.stop_requested() && !discovery_.may_have(listing_.resource->group, stop))
    pause_for(1s, stop);
  return {};
}

Answer<> Follower::watch_once(const std::stop_token& stop) {
  Answer<> ended = watch(kubectl_, listing_, *version_, stop, [&](WatchEvent event) {
    if (event.object) mirror_.update(std::move(*event.object));
    if (!event.version.empty() && event.version != version_) {
      version_ = std::move(event.version);
      backoff_.reset();
      failed_watches_ = 0;
    }
    report({});
  });
  failed_watches_ = ended ? 0 : std::min(failed_watches_ + 1, kMostFailedWatches);
  may_watch_ = ended || (ended.error().cause != ApiError::Cause::kForbidden &&
                         failed_watches_ < kMostFailedWatches);
  // While only watches fail, lists still keep the table roughly current.
  if (!may_watch_ || (!ended && ended.error().cause != ApiError::Cause::kOther)) version_.reset();
  return ended;
}

// Only news: a server that is away for an hour costs one line.
void Follower::report(const Answer<>& outcome) {
  const std::string failure = outcome ? "" : outcome.error().message;
  if (failure == std::exchange(last_failure_, failure)) return;
  if (outcome) {
    log::info("reading {} again", listing_.describe());
  } else {
    log::write(outcome.error().cause == ApiError::Cause::kForbidden ? "error" : "warning",
               failure + "; will try again");
  }
}

}  // namespace minke::cluster
