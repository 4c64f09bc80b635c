#include <fmt/core.h>

#include <numeric>

#include "runtime/observe/metrics/exposition.h"
#include "runtime/observe/metrics/metrics.h"

namespace minke::observe {
namespace {

using proxy::Cause;

// One reading of one status class of a series. All families are written from it, so they agree.
struct Reading {
  std::string labels;
  std::array<uint64_t, kBucketCount> buckets{};
  uint64_t microseconds = 0;
  uint64_t request_bytes = 0;
  uint64_t response_bytes = 0;

  uint64_t requests() const { return std::accumulate(buckets.begin(), buckets.end(), uint64_t{0}); }

  void add(const ResponseCounts& counts) {
    for (size_t i = 0; i < kBucketCount; ++i) buckets[i] += counts.buckets[i].get();
    microseconds += counts.microseconds.get();
    request_bytes += counts.request_bytes.get();
    response_bytes += counts.response_bytes.get();
  }
};

std::vector<Reading> read_traffic(const Metrics& metrics) {
  std::vector<Reading> readings;
  for (const auto& series : metrics.traffic.all()) {
    for (size_t i = 0; i < kStatusClasses.size(); ++i) {
      Reading reading;
      series->each([&](const TrafficCounts& counts) {
        if (const ResponseCounts* responses = counts.by_class[i].for_reader())
          reading.add(*responses);
      });
      if (reading.requests() == 0) continue;
      reading.labels = label_text({{"object", series->labels[0]},
                                   {"backend", series->labels[1]},
                                   {"status_class", kStatusClasses[i]}});
      readings.push_back(std::move(reading));
    }
  }
  return readings;
}

void expose_durations(const std::vector<Reading>& readings, Exposition& out) {
  std::vector<std::string> bounds;
  bounds.reserve(kBucketCount);
  for (const uint64_t bound : kBucketMicroseconds)
    bounds.push_back(fmt::format(",le=\"{}\"", bound / 1e6));
  bounds.emplace_back(",le=\"+Inf\"");

  out.histogram("minke_request_duration_seconds",
                "Time from the head of a request to the end of its response.");
  std::string labels;
  for (const Reading& reading : readings) {
    uint64_t count = 0;
    for (size_t i = 0; i < kBucketCount; ++i) {
      count += reading.buckets[i];
      out.sample(count, labels.assign(reading.labels).append(bounds[i]), "_bucket");
    }
    out.seconds(reading.microseconds / 1e6, reading.labels, "_sum")
        .sample(count, reading.labels, "_count");
  }
}

void expose_requests(const Metrics& metrics, Exposition& out) {
  const std::vector<Reading> readings = read_traffic(metrics);
  out.counter("minke_requests_total",
              "Requests that have ended. The object is empty if no route matched.");
  for (const Reading& reading : readings) out.sample(reading.requests(), reading.labels);
  expose_durations(readings, out);
  out.counter("minke_request_bytes_total", "Body bytes from clients.");
  for (const Reading& reading : readings) out.sample(reading.request_bytes, reading.labels);
  out.counter("minke_response_bytes_total", "Body bytes to clients.");
  for (const Reading& reading : readings) out.sample(reading.response_bytes, reading.labels);
}

void expose_by_cause(const Metrics& metrics, ByCause BackendCounts::* counters, Exposition& out) {
  for (const auto& series : metrics.backends.all()) {
    for (size_t i = 1; i < proxy::kCauseCount; ++i) {
      const uint64_t count = total(
          *series, [&](const BackendCounts& counts) -> auto& { return (counts.*counters)[i]; });
      if (count == 0) continue;
      out.sample(count, label_text({{"backend", series->labels[0]},
                                    {"cause", cause_name(static_cast<Cause>(i))}}));
    }
  }
}

void expose_failures(const Metrics& metrics, Exposition& out) {
  out.counter("minke_request_failures_total",
              "Requests that the gateway answered by itself, or that were cut short.");
  for (size_t i = 1; i < proxy::kCauseCount; ++i) {
    out.sample(metrics.total([&](const WorkerCounts& counts) -> auto& { return counts.causes[i]; }),
               label_text({{"cause", cause_name(static_cast<Cause>(i))}}));
  }
  out.counter("minke_backend_errors_total", "Tries to reach a backend that failed.");
  expose_by_cause(metrics, &BackendCounts::errors, out);
  out.counter("minke_backend_retries_total",
              "Further tries of a request, by what ended the try before.");
  expose_by_cause(metrics, &BackendCounts::retries, out);
  out.counter("minke_backend_ejections_total",
              "Times that a failing endpoint was taken out of use.");
  for (const auto& series : metrics.backends.all()) {
    out.sample(total(*series, &BackendCounts::ejections),
               label_text({{"backend", series->labels[0]}}));
  }
  out.counter("minke_tls_handshake_failures_total", "TLS handshakes with clients that failed.");
  for (size_t i = 0; i < kTlsFailureNames.size(); ++i) {
    out.sample(
        metrics.total([&](const WorkerCounts& counts) -> auto& { return counts.tls_failures[i]; }),
        label_text({{"cause", kTlsFailureNames[i]}}));
  }
}

void expose_streams(const Metrics& metrics, Exposition& out) {
  const auto all = metrics.streams.all();
  const auto samples = [&](Exposition& family, Counter StreamCounts::* counter) {
    for (const auto& series : all) {
      family.sample(total(*series, counter),
                    label_text({{"object", series->labels[0]}, {"backend", series->labels[1]}}));
    }
  };
  samples(out.counter("minke_stream_connections_total", "Connections to TCP and TLS streams."),
          &StreamCounts::connections);
  samples(out.gauge("minke_stream_open_connections", "Connections to streams that are open."),
          &StreamCounts::open);
  samples(out.counter("minke_stream_received_bytes_total",
                      "Bytes from the clients of streams, counted at the close."),
          &StreamCounts::request_bytes);
  samples(out.counter("minke_stream_sent_bytes_total",
                      "Bytes to the clients of streams, counted at the close."),
          &StreamCounts::response_bytes);
}

void expose_listeners(const Metrics& metrics, Exposition& out) {
  out.counter("minke_listener_requests_total",
              "Requests that a Gateway's listener took, once they have ended.");
  for (const auto& series : metrics.listeners.all()) {
    for (size_t i = 0; i < kStatusClasses.size(); ++i) {
      const uint64_t count =
          total(*series, [&](const ListenerCounts& counts) -> auto& { return counts.requests[i]; });
      if (count > 0)
        out.sample(count, label_text({{"listener", series->labels[0]},
                                      {"status_class", kStatusClasses[i]}}));
    }
  }
}

void expose_mirrors(const Metrics& metrics, Exposition& out) {
  out.counter("minke_mirrored_requests_total",
              "Copies of requests for mirrors, by how they ended.");
  for (const auto& series : metrics.mirrors.all()) {
    for (size_t i = 0; i < kMirrorResults.size(); ++i) {
      out.sample(
          total(*series, [&](const MirrorCounts& counts) -> auto& { return counts.copies[i]; }),
          label_text({{"object", series->labels[0]},
                      {"backend", series->labels[1]},
                      {"result", kMirrorResults[i]}}));
    }
  }
}

}  // namespace

void expose_traffic(const Metrics& metrics, Exposition& out) {
  expose_requests(metrics, out);
  expose_listeners(metrics, out);
  expose_mirrors(metrics, out);
  expose_failures(metrics, out);
  out.gauge("minke_open_requests",
            "Requests in progress, HTTP/2 streams and WebSockets among them.")
      .sample(metrics.total(&WorkerCounts::open_requests));
  out.gauge("minke_open_connections", "Connections from clients that are open.")
      .sample(metrics.total(&WorkerCounts::open_connections));
  out.counter("minke_connections_total", "Connections accepted from clients.")
      .sample(metrics.total(&WorkerCounts::connections));
  expose_streams(metrics, out);
}

}  // namespace minke::observe
