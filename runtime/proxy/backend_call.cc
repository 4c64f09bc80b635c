#include "runtime/proxy/backend_call.h"

#include <cerrno>

#include "runtime/net/socket.h"

namespace minke::proxy {
namespace {

bool counts_against_endpoint(Cause failure) {
  switch (failure) {
    case Cause::kConnectFailed:
    case Cause::kConnectTimeout:
    case Cause::kWriteTimeout:
    case Cause::kResponseTimeout:
    case Cause::kUnresponsive:
    case Cause::kBackendReset:
      return true;
    default:
      return false;
  }
}

}  // namespace

BackendCall::BackendCall(const WorkerContext& context, RoutePtr route, bool idempotent,
                         Try& attempt, uint32_t& tries)
    : Resident(context.loop),
      context_(context),
      route_(std::move(route)),
      attempt_(attempt),
      tries_(tries),
      balancer_(*route_->backend, idempotent),
      timer_(context.loop.timers(), net::Callback::to<&BackendCall::timer_fired>(this)),
      next_step_(net::Callback::to<&BackendCall::proceed>(this)) {}

void BackendCall::start_try() {
  ++tries_;
  trying_ = true;
  target_ = nullptr;
  attempt_ = {.start = loop().now()};
  if (balancer_.pick_endpoint(loop().now()).ready(next_step_)) return connect();
  expect_within(route_->timeouts.connect, Cause::kResolveFailed);
}

void BackendCall::proceed() { trying_ ? connect() : start_try(); }

void BackendCall::connect() {
  target_ = balancer_.pick_target(loop().now());
  if (target_ == nullptr) return fail_try(Cause::kResolveFailed, true);
  attempt_.endpoint = target_->address;
  if (!reuse(*target_, retries_.wants_fresh_connection())) return dial();
  if (attempt_.connected == net::Time()) {
    expect_within(route_->timeouts.connect, Cause::kConnectTimeout);
  }
}

void BackendCall::dial() {
  Capacity& capacity = context_.shared.capacity;
  if (!capacity.may_dial(route_->backend->id)) return await_descriptor();
  if (net::leads_to(target_->address, context_.settings.admin) ||
      (target_->tls && !target_->tls->can_connect())) {
    return fail_try(Cause::kNoEndpoint, true);
  }
  Fd socket = net::dial(target_->address);
  // The system as a whole may run out, or the limit may be lowered under us.
  if (!socket && (errno == EMFILE || errno == ENFILE)) {
    loop().evict_one();
    return await_descriptor();
  }
  if (socket) on_dialled(socket);
  net::ChannelPtr channel =
      socket ? loop().driver().adopt(std::move(socket), net::Origin::kDialled) : nullptr;
  if (channel && target_->tls) channel = target_->tls->connect(loop(), std::move(channel), offer());
  if (!channel) return fail_try(Cause::kConnectFailed, true);
  capacity.open_backend();
  channel->when_destroyed(net::Callback::to<&Capacity::close_backend>(&capacity));
  adopt(*target_, std::move(channel));
  expect_within(route_->timeouts.connect, Cause::kConnectTimeout);
}

tls::Offer BackendCall::offer() const {
  return attempt_.version == http::Version::kHttp2 ? tls::Offer::kHttp2 : tls::Offer::kHttp1;
}

// One soon comes free: a request ends, or the load shedder makes room.
void BackendCall::await_descriptor() {
  constexpr net::Duration kPause = std::chrono::milliseconds(25);
  const net::Duration left = attempt_.start + route_->timeouts.connect - loop().now();
  if (left <= net::Duration::zero()) return fail_try(Cause::kOverloaded, true);
  expect_within(std::min(kPause, left), Cause::kNone);
}

void BackendCall::timer_fired() { overdue_ == Cause::kNone ? connect() : on_timeout(overdue_); }

void BackendCall::mark_connected() {
  attempt_.connected = loop().now();
  note_progress();
  timer_.stop();
}

void BackendCall::mark_answered() {
  answered_ = true;
  target_->health->note_success();
}

void BackendCall::end_try(Cause failure) {
  timer_.stop();
  next_step_.unlink();
  if (!std::exchange(trying_, false)) return;
  attempt_.end = loop().now();
  attempt_.failure = failure;
  if (target_ != nullptr && !answered_) report_health();
  close_try();
}

void BackendCall::report_health() {
  Health& health = *target_->health;
  if (counts_against_endpoint(attempt_.failure)) {
    attempt_.ejected =
        health.note_failure(attempt_, balancer_.is_probe(), !balancer_.has_other_healthy());
  } else if (balancer_.is_probe()) {
    health.abandon_probe(loop().now());
  }
}

void BackendCall::fail_try(Cause failure, bool repeatable) {
  end_try(failure);
  if (!repeatable) return give_up(failure);
  balancer_.note_failure(!retries_.excuses(failure));
  const bool ejected = target_ != nullptr && target_->health->ejected();
  if (!retries_.allows_another(*route_, attempt_, tries_, balancer_, ejected))
    return give_up(failure);
  loop().yield(next_step_);
}

void BackendCall::expect_within(net::Duration timeout, Cause otherwise) {
  overdue_ = otherwise;
  timeout == net::Duration::zero() ? timer_.stop() : timer_.start(timeout);
}

// A stream shows early what it is. A request that awaits its answer is given longer to end.
net::Holding BackendCall::standing(net::Time start) const {
  return {.owner = route_->backend->id,
          .active_at = active_at_,
          .long_lived = loop().now() - start >= std::chrono::seconds(answered_ ? 1 : 5)};
}

}  // namespace minke::proxy
