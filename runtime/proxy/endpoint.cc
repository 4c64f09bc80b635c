#include "runtime/proxy/endpoint.h"

#include <algorithm>

#include "runtime/base/log.h"

namespace minke::proxy {
namespace {

constexpr std::chrono::seconds kShortestTtl{1};  // For failures too.
constexpr std::chrono::seconds kLongestTtl{3600};
// After this, expired addresses serve until a server answers.
constexpr std::chrono::milliseconds kWaitForFresh{500};
// Once one family has given addresses, the other gets this long (RFC 8305).
constexpr std::chrono::milliseconds kWaitForOtherFamily{50};
constexpr std::chrono::seconds kLongestPartialTtl{30};

}  // namespace

Target::Target(const WorkerContext& context, const std::string& backend, const net::Address& to,
               tls::ClientPtr tls_client)
    : Pool(context.loop, context.settings.limits, to, tls_client != nullptr),
      health(context.shared.health.find({backend, to.to_string()})),
      tls(std::move(tls_client)) {
  health->list();
}

void Target::unlist() {
  if (!closed()) health->unlist();
  close();
}

Endpoint::Endpoint(const WorkerContext& context, net::Resolver& resolver, Key key)
    : context_(context),
      resolver_(resolver),
      key_(std::move(key)),
      patience_(context.loop.timers(), net::Callback::to<&Endpoint::stop_waiting>(this)),
      other_family_(context.loop.timers(), net::Callback::to<&Endpoint::end_lookup>(this)) {
  if (const auto address = net::Address::parse(key_.where.host)) {
    records_[0].addresses = {*address};
    update_targets();
    refresh_at_ = net::kNever;
  }
}

void Endpoint::close() {
  closed_ = true;
  for (const TargetPtr& target : targets_) target->unlist();
}

bool Endpoint::refresh(net::Task& waiter) {
  if (!std::exchange(looking_up_, true)) {
    ttl_.reset();
    ask(net::Resolver::Family::kIpv4, records_[0]);
    ask(net::Resolver::Family::kIpv6, records_[1]);
  }
  if (context_.loop.now() < expires_at_) return true;
  if (!targets_.empty() && !patience_.running()) patience_.start(kWaitForFresh);
  waiters_.push_back(waiter);
  return false;
}

void Endpoint::ask(net::Resolver::Family family, Records& records) {
  records.answered = false;
  if (std::exchange(records.pending, true)) return;
  resolver_.resolve(key_.where.host, family,
                    [weak = weak_from_this(), &records](const net::Resolver::Answer& answer) {
                      if (const auto self = weak.lock()) self->on_answer(records, answer);
                    });
}

void Endpoint::on_answer(Records& records, const net::Resolver::Answer& answer) {
  records.pending = false;
  records.error = answer.error;
  records.answered = answer.error.empty() || answer.final;
  if (records.answered) {
    records.addresses = answer.addresses;
    update_targets();
  }
  if (!looking_up_) return;  // The lookup went on without this family.
  if (!answer.addresses.empty()) {
    ttl_ = std::min(ttl_.value_or(answer.ttl), answer.ttl);
    other_family_.start(kWaitForOtherFamily);
  }
  if (std::ranges::none_of(records_, &Records::pending)) end_lookup();
}

void Endpoint::end_lookup() {
  looking_up_ = false;
  other_family_.stop();
  report_trouble();
  stop_waiting();
  const bool whole = std::ranges::all_of(records_, &Records::answered);
  const net::Duration ttl = std::clamp(ttl_.value_or(kShortestTtl), kShortestTtl,
                                       whole ? kLongestTtl : kLongestPartialTtl);
  // A busy name is looked up again before it expires, so that no request waits.
  refresh_at_ = context_.loop.now() + ttl * 4 / 5;
  if (whole || ttl_ || targets_.empty()) expires_at_ = context_.loop.now() + ttl;
}

void Endpoint::stop_waiting() {
  patience_.stop();
  expires_at_ = net::kNever;
  while (net::Task* waiter = waiters_.pop_front()) context_.loop.defer(*waiter);
}

void Endpoint::update_targets() {
  auto old = std::exchange(targets_, {});
  for (const Records& records : records_) {
    for (const net::Address& bare : records.addresses) {
      if (bare.is_local() && !key_.allow_local) continue;
      const net::Address address = bare.with_port(key_.where.port);
      const auto kept = std::ranges::find(old, address, &Target::address);
      if (kept == old.end()) {
        targets_.push_back(std::make_shared<Target>(context_, key_.backend, address, key_.tls));
      } else {
        targets_.push_back(*kept);
        old.erase(kept);
      }
    }
  }
  for (const TargetPtr& gone : old) gone->unlist();
  if (closed_) close();
}

void Endpoint::report_trouble() {
  std::string trouble;
  if (!ttl_) {
    // A failed query says more than an empty answer beside it.
    trouble = records_[records_[0].answered && !records_[1].answered ? 1 : 0].error;
  } else if (targets_.empty()) {
    trouble = "it has only local addresses, which need --allow-local-backends";
  }
  if (!trouble.empty() && trouble != trouble_)
    log::warning("cannot resolve {}: {}", key_.where.host, trouble);
  trouble_ = std::move(trouble);
}

}  // namespace minke::proxy
