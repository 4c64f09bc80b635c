#include "runtime/proxy/endpoint.h"

#include <algorithm>

#include "runtime/base/log.h"

namespace minke::proxy {
namespace {

constexpr std::chrono::seconds kShortestTtl{1};  // For failures too.
constexpr std::chrono::seconds kLongestTtl{3600};
// After this, expired addresses serve until a server answers.
constexpr std::chrono::milliseconds kWaitForFresh{500};

}  // namespace

Endpoint::Endpoint(net::Loop& loop, const GatewayLimits& limits, net::Resolver& resolver,
                   HostPort where, bool allow_local)
    : loop_(loop),
      limits_(limits),
      resolver_(resolver),
      where_(std::move(where)),
      patience_(loop.timers(), net::Callback::to<&Endpoint::stop_waiting>(this)),
      allow_local_(allow_local) {
  if (const auto address = net::Address::parse(where_.host)) {
    use_addresses({&*address, 1});
    refresh_at_ = net::kNever;
  }
}

void Endpoint::close() {
  closed_ = true;
  for (const auto& pool : pools_) pool->close();
}

bool Endpoint::refresh(net::Task& waiter) {
  if (!std::exchange(resolving_, true)) {
    resolver_.resolve(where_.host, [weak = weak_from_this()](const net::Resolver::Answer& answer) {
      if (const auto self = weak.lock()) self->on_answer(answer);
    });
  }
  if (loop_.now() < expires_at_) return true;
  if (!pools_.empty() && !patience_.running()) patience_.start(kWaitForFresh);
  waiters_.push_back(waiter);
  return false;
}

void Endpoint::on_answer(const net::Resolver::Answer& answer) {
  resolving_ = false;
  const bool answered = answer.error.empty() || answer.final;
  if (answered) use_addresses(answer.addresses);
  report(!answer.error.empty() ? answer.error
         : pools_.empty()      ? "it has only local addresses, which need --allow-local-backends"
                               : "");
  stop_waiting();
  // A busy name is looked up again before it expires, so that no request waits.
  const net::Duration ttl = std::clamp(answer.ttl, kShortestTtl, kLongestTtl);
  refresh_at_ = loop_.now() + ttl * 4 / 5;
  if (answered || pools_.empty()) expires_at_ = loop_.now() + ttl;
}

void Endpoint::stop_waiting() {
  patience_.stop();
  expires_at_ = net::kNever;
  while (net::Task* waiter = waiters_.pop_front()) loop_.defer(*waiter);
}

void Endpoint::use_addresses(std::span<const net::Address> addresses) {
  auto old = std::exchange(pools_, {});
  for (const net::Address& bare : addresses) {
    if (bare.is_local() && !allow_local_) continue;
    const net::Address address = bare.with_port(where_.port);
    const auto kept = std::ranges::find(old, address, &http::Pool::address);
    if (kept == old.end()) {
      pools_.push_back(std::make_shared<http::Pool>(loop_, limits_, address));
    } else {
      pools_.push_back(*kept);
      old.erase(kept);
    }
  }
  for (const auto& gone : old) gone->close();
  if (closed_) close();
}

void Endpoint::report(std::string trouble) {
  if (!trouble.empty() && trouble != trouble_)
    log::warning("cannot resolve {}: {}", where_.host, trouble);
  trouble_ = std::move(trouble);
}

}  // namespace minke::proxy
