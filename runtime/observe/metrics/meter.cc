#include "runtime/observe/metrics/meter.h"

#include <algorithm>
#include <utility>

#include "runtime/observe/causes.h"

namespace minke::observe {
namespace {

void count_response(ResponseCounts& counts, const proxy::RequestRecord& request) {
  const uint64_t microseconds =
      std::chrono::ceil<std::chrono::microseconds>(request.end - request.start).count();
  size_t bucket = 0;
  while (bucket < kBucketMicroseconds.size() && microseconds > kBucketMicroseconds[bucket])
    ++bucket;
  counts.buckets[bucket].add();
  counts.microseconds.add(microseconds);
  counts.request_bytes.add(request.request_bytes);
  counts.response_bytes.add(request.response_bytes);
}

}  // namespace

Meter::Memo& Meter::memo_of(const proxy::RouteLabel& label) {
  if (!label.memo) [[unlikely]]
    label.memo = std::make_shared<Memo>();
  return *static_cast<Memo*>(label.memo.get());
}

void Meter::count_request(const proxy::RequestRecord& request) {
  const proxy::RouteLabel& label = request.route != nullptr ? *request.route : unrouted_;
  Memo& memo = memo_of(label);
  if (!memo.traffic) [[unlikely]] {
    find(memo.traffic, metrics_.traffic, {label.object, label.backend});
    if (!label.listener.empty()) find(memo.listener, metrics_.listeners, {label.listener});
  }
  // A backend may send any status up to 999.
  const size_t status_class = std::min<size_t>(request.status / 100, kStatusClasses.size() - 1);
  ResponseCounts& responses = memo.traffic->by_class[status_class].for_writer();
  count_response(responses, request);
  const uint64_t route = route_series(request.match.id, label.backend);
  counts_.routes.count_request(route);
  if (memo.listener) memo.listener->requests[status_class].add();
  counts_.requests.add();
  if (request.cause != proxy::Cause::kNone) counts_.causes[std::to_underlying(request.cause)].add();
  if (is_error(request.status, request.cause)) {
    responses.errors.add();
    responses.recent_errors.note(request.end);
    counts_.routes.count_error(route, request.end);
    counts_.errors.add();
  }
}

BackendCounts& Meter::backend_of(const proxy::RouteLabel& label) {
  return find(memo_of(label).backend, metrics_.backends, {label.backend});
}

void Meter::count_failed_try(const proxy::RouteLabel& route, const proxy::Try& attempt) {
  if (!is_backend_fault(attempt.failure)) return;
  BackendCounts& backend = backend_of(route);
  backend.errors[std::to_underlying(attempt.failure)].add();
  if (attempt.ejected) backend.ejections.add();
  // A healthy endpoint may close an idle connection at any moment.
  if (attempt.failure == proxy::Cause::kStaleConnection) return;
  backend.recent_failures.note(attempt.end);
  if (attempt.endpoint) backend.endpoints.note(attempt);
}

void Meter::count_retry(const proxy::RouteLabel& route, proxy::Cause after) {
  backend_of(route).retries[std::to_underlying(after)].add();
}

void Meter::count_mirror(const proxy::RouteLabel& mirror, proxy::MirrorResult result) {
  find(memo_of(mirror).mirror, metrics_.mirrors, {mirror.object, mirror.backend})
      .copies[std::to_underlying(result)]
      .add();
}

StreamCounts& Meter::stream_of(const proxy::RelayRecord& relay) {
  const proxy::RouteLabel& label = relay.route != nullptr ? *relay.route : unrouted_;
  return find(memo_of(label).stream, metrics_.streams, {label.object, label.backend});
}

void Meter::open_relay(const proxy::RelayRecord& relay) {
  StreamCounts& stream = stream_of(relay);
  stream.connections.add();
  stream.open.add();
}

void Meter::close_relay(const proxy::RelayRecord& relay) {
  StreamCounts& stream = stream_of(relay);
  stream.open.subtract();
  stream.request_bytes.add(relay.request_bytes);
  stream.response_bytes.add(relay.response_bytes);
}

}  // namespace minke::observe
