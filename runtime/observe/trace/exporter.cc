#include "runtime/observe/trace/exporter.h"

#include <algorithm>
#include <random>

#include "runtime/base/log.h"
#include "runtime/base/text.h"
#include "runtime/observe/trace/encodings.h"

namespace minke::observe {

struct Codec {
  std::string_view content_type;
  net::Buffer (*encode)(const Resource&, const Spans&);
  uint64_t (*rejected_in)(std::string_view answer);
};

namespace {

constexpr int kMostAttempts = 4;
constexpr std::chrono::milliseconds kFirstBackoff{250};
constexpr std::chrono::seconds kLongestRetryAfter{60};

Codec codec_for(Encoding encoding) {
  if (encoding == Encoding::kOtlpProtobuf)
    return {"application/x-protobuf", encode_otlp_protobuf, rejected_in_otlp_protobuf};
  if (encoding == Encoding::kOtlpJson)
    return {"application/json", encode_otlp_json, rejected_in_otlp_json};
  return {"application/json", encode_zipkin, [](std::string_view) { return uint64_t{0}; }};
}

bool worth_retrying(const Result<fetch::Answer>& answer) {
  return !answer || answer->status == 429 || (answer->status >= 502 && answer->status <= 504);
}

net::Duration time_to_retry(const Result<fetch::Answer>& answer, int attempt) {
  if (const auto seconds = answer ? parse_integer<uint32_t>(answer->retry_after) : std::nullopt) {
    return std::min(std::chrono::seconds(*seconds), kLongestRetryAfter);
  }
  // From a half to the whole of it, so that gateways do not all come back at once.
  const net::Duration backoff = kFirstBackoff * (1 << (attempt - 1));
  return backoff * (50 + std::random_device()() % 50) / 100;
}

}  // namespace

class SpanExporter::Courier {
 public:
  Courier(TraceSettings given, fetch::Trust trust)
      : settings(std::move(given)),
        outbox(settings.queue_spans, settings.batch_spans),
        codec_(codec_for(settings.encoding)),
        trust_(std::move(trust)) {}

  void run() {
    outbox.run(settings.delay, [this] {
      clock_.follow();
      bool whole = false;
      uint64_t count = 0;
      const net::Buffer body = codec_.encode(settings.resource, [&](const auto& write) {
        whole = outbox.take_batch([&](const Event& event) {
          span_.assign(event, clock_);
          write(span_);
          ++count;
        });
      });
      if (count > 0) record(count, deliver(body.view()));
      return whole;
    });
  }

  ExportStatus status() const {
    const uint64_t queue_full = outbox.dropped();
    const std::scoped_lock lock(mutex_);
    ExportStatus status = status_;
    status.queue_full = queue_full;
    return status;
  }

  const TraceSettings settings;
  Outbox outbox;

 private:
  // The body of the collector's answer.
  Result<std::string> deliver(std::string_view body) const {
    fetch::Call call{.method = "POST",
                     .url = settings.endpoint,
                     .headers = settings.headers,
                     .body = body,
                     .trust = trust_,
                     .timeout = settings.timeout,
                     .cancelled = [this] { return outbox.out_of_time(); }};
    call.headers.emplace_back("Content-Type", codec_.content_type);
    Result<fetch::Answer> answer = fetch::perform(call);
    for (int attempt = 1; attempt < kMostAttempts && worth_retrying(answer) && !outbox.closed();
         ++attempt) {
      outbox.pause(time_to_retry(answer, attempt));
      answer = fetch::perform(call);
    }
    if (!answer) return fail(answer);
    if (answer->status / 100 != 2) return fail("it answered {}", answer->status);
    return std::move(answer->body);
  }

  // Only a change between working and failing is logged.
  void record(uint64_t spans, const Result<std::string>& answer) {
    const uint64_t rejected = answer ? std::min(codec_.rejected_in(*answer), spans) : 0;
    const std::scoped_lock lock(mutex_);
    const bool was_failing = !status_.last_error.empty();
    if (!answer && !was_failing)
      log::warning("spans are being dropped: {}: {}", settings.endpoint.shown(), answer.error());
    if (answer && was_failing) log::info("spans reach {} again", settings.endpoint.shown());
    status_.last_error = answer ? "" : answer.error();
    (answer ? status_.exported : status_.export_failed) += spans - rejected;
    status_.rejected += rejected;
  }

  Codec codec_;
  fetch::Trust trust_;
  WallClock clock_;
  Span span_;
  mutable std::mutex mutex_;
  ExportStatus status_;
};

Result<std::unique_ptr<SpanExporter>> SpanExporter::start(TraceSettings settings) {
  const auto trust = settings.endpoint.https ? fetch::load_trust(settings.ca_file) : fetch::Trust();
  if (!trust) return fail(trust);
  return std::make_unique<SpanExporter>(std::make_shared<Courier>(std::move(settings), *trust));
}

SpanExporter::SpanExporter(std::shared_ptr<Courier> courier)
    : courier_(std::move(courier)),
      sender_(courier_->outbox, [owned = courier_] { owned->run(); }) {}

const TraceSettings& SpanExporter::settings() const { return courier_->settings; }
EventQueue& SpanExporter::add_queue() { return courier_->outbox.add_queue(); }
ExportStatus SpanExporter::status() const { return courier_->status(); }

}  // namespace minke::observe
