#include "runtime/observe/telemetry.h"

#include <new>
#include <utility>

#include "runtime/observe/metrics/meter.h"
#include "runtime/observe/trace/tracer.h"

namespace minke::observe {
namespace {

using proxy::RelayRecord;
using proxy::RequestRecord;

// What is remembered of a request between calls, in the room that its record keeps for us.
struct RequestState {
  TraceContext trace;
  proxy::Cause last_failure = proxy::Cause::kNone;
};
static_assert(sizeof(RequestState) <= sizeof(RequestRecord::context) &&
              std::is_trivially_destructible_v<RequestState>);

RequestState& state_of(RequestRecord& request) {
  return *std::launder(reinterpret_cast<RequestState*>(request.context));
}

class alignas(kCacheLine) WorkerObserver final : public proxy::Observer {
 public:
  WorkerObserver(Metrics& metrics, SpanExporter* exporter, AccessLog* access_log)
      : meter_(metrics) {
    if (exporter != nullptr)
      tracer_ = std::make_unique<Tracer>(exporter->settings(), exporter->add_queue());
    if (access_log != nullptr) log_ = &access_log->add_queue();
  }

  void on_request_start(RequestRecord& request) override {
    meter_.counts().open_requests.add();
    // Without tracing, the log still shows the id of the caller's trace.
    new (request.context) RequestState{tracer_           ? tracer_->start_request(request)
                                       : log_ != nullptr ? read_context(request.fields, kAllFormats)
                                                         : TraceContext()};
  }

  void on_try_send(RequestRecord& request, http::Fields& fields) override {
    if (tracer_) tracer_->send_try(state_of(request).trace, fields);
  }

  void on_try_end(RequestRecord& request) override {
    RequestState& state = state_of(request);
    if (request.tries > 1) meter_.count_retry(*request.route, state.last_failure);
    state.last_failure = request.last_try.failure;
    if (state.last_failure != proxy::Cause::kNone)
      meter_.count_failed_try(*request.route, request.last_try);
    if (tracer_) tracer_->end_try(state.trace, request);
  }

  void on_request_end(RequestRecord& request) override {
    meter_.counts().open_requests.subtract();
    meter_.count_request(request);
    if (tracer_) tracer_->end_request(state_of(request).trace, request);
    if (log_ != nullptr) log_->push(Event::Kind::kRequest, request, state_of(request).trace);
  }

  void on_mirror_end(const proxy::RouteLabel& mirror, proxy::MirrorResult result) override {
    meter_.count_mirror(mirror, result);
  }

  void on_relay_start(const RelayRecord& relay) override { meter_.open_relay(relay); }

  void on_relay_try_end(const RelayRecord& relay) override {
    meter_.count_failed_try(*relay.route, relay.last_try);
  }

  void on_relay_end(const RelayRecord& relay) override {
    meter_.close_relay(relay);
    if (log_ != nullptr) log_->push(relay);
  }

  void on_connection_open() override {
    meter_.counts().connections.add();
    meter_.counts().open_connections.add();
  }

  void on_connection_close() override { meter_.counts().open_connections.subtract(); }

  void on_tls_failure(proxy::TlsFailure failure) override {
    meter_.counts().tls_failures[std::to_underlying(failure)].add();
  }

 private:
  std::unique_ptr<Tracer> tracer_;
  EventQueue* log_ = nullptr;
  Meter meter_;
};

}  // namespace

proxy::Observer& Telemetry::add_worker() {
  return *observers_.emplace_back(
      std::make_unique<WorkerObserver>(metrics_, exporter_.get(), access_log_.get()));
}

}  // namespace minke::observe
