#include "runtime/proxy/backend_call.h"

#include <numeric>
#include <random>

namespace minke::proxy {
namespace {

uint64_t random_number() {
  thread_local std::mt19937_64 generator(std::random_device{}());
  return generator();
}

uint32_t random_stride(size_t count) {
  size_t stride = 1 + random_number() % count;
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

}  // namespace

BackendCall::BackendCall(net::Loop& loop, RoutePtr route, Try& attempt, uint32_t& tries)
    : Resident(loop),
      route_(std::move(route)),
      attempt_(attempt),
      tries_(tries),
      timer_(loop.timers(), net::Callback::to<&BackendCall::timer_fired>(this)),
      next_step_(net::Callback::to<&BackendCall::proceed>(this)),
      start_(random_number()) {}

Endpoint& BackendCall::endpoint() const {
  const auto& endpoints = route_->backend->endpoints;
  const uint64_t step = static_cast<uint32_t>(start_) + uint64_t{stride_} * (tries_ - 1);
  return *endpoints[step % endpoints.size()];
}

void BackendCall::start_try() {
  ++tries_;
  trying_ = true;
  attempt_ = {.start = loop().now()};
  if (endpoint().ready(next_step_)) return connect();
  expect_within(route_->timeouts.connect, Cause::kResolveFailed);
}

void BackendCall::proceed() { trying_ ? connect() : start_try(); }

void BackendCall::connect() {
  const auto pools = endpoint().pools();
  if (pools.empty()) return fail_try(Cause::kResolveFailed, true);
  const size_t lap = (tries_ - 1) / route_->backend->endpoints.size();
  http::Pool& pool = *pools[((start_ >> 32) + lap) % pools.size()];
  attempt_.endpoint = pool.address;
  if (!open(pool, met_stale_)) {
    return pool.starved() ? await_descriptor() : fail_try(Cause::kConnectFailed, true);
  }
  if (attempt_.connected == net::Time()) {
    expect_within(route_->timeouts.connect, Cause::kConnectTimeout);
  }
}

// One soon comes free: a request ends, or a connection has been idle for long enough to be closed.
void BackendCall::await_descriptor() {
  constexpr net::Duration kPause = std::chrono::milliseconds(50);
  const net::Duration left = attempt_.start + route_->timeouts.connect - loop().now();
  if (left <= net::Duration::zero()) return fail_try(Cause::kConnectFailed, true);
  expect_within(std::min(kPause, left), Cause::kNone);
}

void BackendCall::timer_fired() { overdue_ == Cause::kNone ? connect() : on_timeout(overdue_); }

void BackendCall::mark_connected() {
  attempt_.connected = loop().now();
  timer_.stop();
}

void BackendCall::end_try(Cause failure) {
  timer_.stop();
  next_step_.unlink();
  if (!std::exchange(trying_, false)) return;
  attempt_.end = loop().now();
  attempt_.failure = failure;
  close_try();
}

void BackendCall::fail_try(Cause failure, bool repeatable) {
  end_try(failure);
  if (!repeatable || !deserves_retry(failure)) return give_up(failure);
  if (stride_ == 0) stride_ = random_stride(route_->backend->endpoints.size());
  loop().yield(next_step_);
}

bool BackendCall::deserves_retry(Cause failure) {
  constexpr uint8_t kMostRefusals = 3;
  // These two are part of pooling, and no fault of the backend.
  if (failure == Cause::kStaleConnection && !std::exchange(met_stale_, true)) return true;
  if (failure == Cause::kRefusedStream && refusals_ < kMostRefusals) return ++refusals_ > 0;
  if (route_->retries) return failure != Cause::kBadResponse && tries_ <= *route_->retries;
  if (attempt_.connected != net::Time()) return false;
  // A refusal is quick, but the client sits through every timeout.
  if (attempt_.end - attempt_.start >= route_->timeouts.connect &&
      std::exchange(met_timeout_, true)) {
    return false;
  }
  return tries_ - refusals_ - (met_stale_ ? 1 : 0) <
         std::min<size_t>(address_count(), kMaxConnectTries);
}

size_t BackendCall::address_count() const {
  size_t count = 0;
  for (const auto& each : route_->backend->endpoints) {
    count += std::max<size_t>(each->pools().size(), 1);
    if (count >= kMaxConnectTries) break;
  }
  return count;
}

void BackendCall::expect_within(net::Duration timeout, Cause otherwise) {
  overdue_ = otherwise;
  timeout == net::Duration::zero() ? timer_.stop() : timer_.start(timeout);
}

}  // namespace minke::proxy
