// What one worker counts. No two workers write to the same cache line.
#pragma once

#include <array>
#include <mutex>
#include <string_view>
#include <vector>

#include "runtime/observe/metrics/counter.h"
#include "runtime/observe/metrics/recent.h"
#include "runtime/observe/metrics/route_counts.h"
#include "runtime/proxy/observer.h"

namespace minke::observe {

inline constexpr std::array<uint64_t, 15> kBucketMicroseconds{
    1'000,   2'500,     5'000,     10'000,    25'000,     50'000,     100'000,   250'000,
    500'000, 1'000'000, 2'500'000, 5'000'000, 10'000'000, 30'000'000, 60'000'000};
inline constexpr size_t kBucketCount = kBucketMicroseconds.size() + 1;

// "none" is a request that ended before any status was sent.
inline constexpr std::array<std::string_view, 6> kStatusClasses{"none", "1xx", "2xx",
                                                                "3xx",  "4xx", "5xx"};

// In the order of proxy::TlsFailure.
inline constexpr std::array<std::string_view, 4> kTlsFailureNames{"bad_hello", "no_certificate",
                                                                  "handshake", "timeout"};

using ByCause = std::array<Counter, proxy::kCauseCount>;

struct alignas(kCacheLine) ResponseCounts {
  Counter errors;
  RecentRate recent_errors;
  Counter microseconds;
  Counter request_bytes;
  Counter response_bytes;
  std::array<Counter, kBucketCount> buckets;  // Not cumulative.
};

// Labels: object, backend.
struct TrafficCounts {
  std::array<Lazy<ResponseCounts>, kStatusClasses.size()> by_class;
};

// Label: listener.
struct alignas(kCacheLine) ListenerCounts {
  std::array<Counter, kStatusClasses.size()> requests;
};

// In the order of proxy::MirrorResult.
inline constexpr std::array<std::string_view, 3> kMirrorResults{"answered", "failed", "dropped"};

// Labels: object, backend.
struct alignas(kCacheLine) MirrorCounts {
  std::array<Counter, kMirrorResults.size()> copies;
};

// Labels: object, backend.
struct alignas(kCacheLine) StreamCounts {
  Counter connections;
  Counter open;
  Counter request_bytes;
  Counter response_bytes;
};

struct EndpointFailures {
  net::Address endpoint;
  uint64_t count = 0;
  proxy::Cause last_cause = proxy::Cause::kNone;
  net::Time last_time;
  uint64_t ejections = 0;
};

// The endpoints that failed last. Only failures and the debug page take its lock.
class FailingEndpoints {
 public:
  static constexpr size_t kMost = 256;

  void note(const proxy::Try& failed);
  std::vector<EndpointFailures> list() const;

 private:
  mutable std::mutex mutex_;
  std::vector<EndpointFailures> endpoints_;
};

// Label: backend. Made by its first failure.
struct alignas(kCacheLine) BackendCounts {
  ByCause errors;
  ByCause retries;  // By what ended the try before.
  Counter ejections;
  RecentRate recent_failures;
  FailingEndpoints endpoints;
};

struct alignas(kCacheLine) WorkerCounts {
  Counter open_requests;
  Counter requests;
  Counter errors;
  Counter open_connections;
  Counter connections;
  ByCause causes;
  std::array<Counter, kTlsFailureNames.size()> tls_failures;
  RouteCounts routes;
};

}  // namespace minke::observe
