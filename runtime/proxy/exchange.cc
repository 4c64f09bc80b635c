#include "runtime/proxy/exchange.h"

#include <algorithm>
#include <ranges>

#include "runtime/http/envelope.h"
#include "runtime/http/reply.h"
#include "runtime/proxy/backend_call.h"
#include "runtime/proxy/backend_failure.h"
#include "runtime/proxy/buffer_share.h"
#include "runtime/proxy/filters/deadlines.h"
#include "runtime/proxy/filters/filter.h"
#include "runtime/proxy/held_request.h"

namespace minke::proxy {
namespace {

using http::Failure;
using http::ResetCode;

// A body that has passed these sizes is likely to fill its first HTTP/2 window.
constexpr size_t kLargeUpload = 32 << 10;
constexpr size_t kLargeDownload = 2 << 10;

int status_for(Cause cause) {
  switch (cause) {
    case Cause::kClientTimeout:
      return 408;
    case Cause::kOverloaded:
    case Cause::kNoEndpoint:
    case Cause::kResolveFailed:
      return 503;
    case Cause::kConnectTimeout:
    case Cause::kWriteTimeout:
    case Cause::kResponseTimeout:
    case Cause::kUnresponsive:
    case Cause::kRouteTimeout:
      return 504;
    default:
      return 502;
  }
}

// It lasts until this thread next calls this.
http::Fields& editable_copy(http::FieldSpan fields) {
  thread_local http::Fields copy;
  copy.assign(fields.begin(), fields.end());
  return copy;
}

class Exchange final : public BackendCall, public net::Recycled {
 public:
  Exchange(const WorkerContext& context, const Incoming& request, const RoutePtr& route,
           std::string_view upstream_target)
      : BackendCall(context, route, is_idempotent(request.head.method), record_.last_try,
                    record_.tries),
        sender_(request.sender),
        record_{.upstream_target = upstream_target, .match = request.match},
        request_(request.head, request.end,
                 {&record_.upstream_target, &record_.match.path, &record_.match.conditions}),
        client_(&request.stream),
        connection_(&request.stream.connection()),
        share_(*connection_),
        request_done_(request.end),
        grpc_(http::is_grpc(request.head.fields)) {
    const http::RequestHead& head = request_.head();
    describe_request({request.stream, head, request.end, sender_, record_.match}, loop().now(),
                     record_);
    record_.route = &route->label;
    record_.upstream_host = upstream_host(*route, head.host);
    awaiting_continue_ = !request.end && find(head.fields, http::Known::kExpect) != nullptr;
    client_->set_handler(from_client_);
    observer().on_request_start(record_);
    for (const auto& substitute : connection_->private_pools.oldest_first() | std::views::reverse) {
      if (balancer().prefer(*substitute.shared)) break;
    }
    if (route->filters) start_filters(context, request);
    start_try();
  }

  // The gateway has stopped. Each stream ends with its connection, and may be gone already.
  ~Exchange() override {
    client_ = nullptr;
    connection_ = nullptr;
    backend_ = nullptr;
    filters_.clear();
    if (!retired()) finish(Cause::kShutdown);
  }

  net::Holding holding() const override {
    net::Holding held = standing(record_.start);
    const bool has_own_socket = backend_ != nullptr && !backend_speaks_http2();
    held.sockets = (has_own_socket ? 1 : 0) + 1.0 / connection_->streams;
    held.bytes = sizeof *this + request_.memory() + client_->buffered() +
                 (backend_ != nullptr ? backend_->buffered() : 0);
    return held;
  }

  void shed() override {
    connection_->closing = true;
    if (answered()) std::exchange(client_, nullptr)->abort();
    give_up(Cause::kOverloaded);
  }

 private:
  struct FromClient final : http::StreamHandler {
    explicit FromClient(Exchange& owner) : self(owner) {}
    void on_data(std::string_view bytes, bool end) override { self.on_request_data(bytes, end); }
    void on_trailers(http::FieldSpan fields) override { self.on_request_trailers(fields); }
    void on_drained() override { self.regulate(); }
    void on_reset(Failure failure, ResetCode /*code*/) override { self.on_client_reset(failure); }
    net::Shortcut shortcut() override { return self.request_shortcut(); }
    void on_shortcut(size_t count) override {
      self.passed_unseen(count, *self.backend_, self.record_.request_bytes);
    }
    Exchange& self;
  };

  struct FromBackend final : http::ResponseHandler {
    explicit FromBackend(Exchange& owner) : self(owner) {}
    void on_ready() override { self.send_request(); }
    void on_head(const http::ResponseHead& head, bool end) override { self.on_response(head, end); }
    void on_data(std::string_view bytes, bool end) override { self.on_response_data(bytes, end); }
    void on_trailers(http::FieldSpan fields) override { self.on_response_trailers(fields); }
    void on_drained() override { self.regulate(); }
    void on_reset(Failure failure, ResetCode code) override {
      self.on_backend_reset(failure, code);
    }
    size_t read_limit() override { return self.connection_->budget.read_limit(); }
    net::Shortcut shortcut() override { return self.client_->direct_output(); }
    void on_shortcut(size_t count) override {
      self.passed_unseen(count, *self.client_, self.record_.response_bytes);
    }
    Exchange& self;
  };

  void start_filters(const WorkerContext& context, const Incoming& request) {
    const FilterSettings& settings = *route().filters;
    filters_ = filters_for(route(), request);
    for (const LiveMirror& mirror : settings.mirrors) {
      if (FilterPtr filter = mirror_filter(context, mirror, request, record_.upstream_target))
        filters_.push_back(std::move(filter));
    }
    deadlines_ =
        Deadlines::start(settings, loop(), net::Callback::to<&Exchange::on_request_deadline>(this),
                         net::Callback::to<&Exchange::on_call_deadline>(this));
  }

  // A backend is blamed if it cannot be reached, or had the whole request for most of the time. So
  // a client that sends its last byte just before the deadline cannot have an endpoint ejected.
  Cause deadline_cause() const {
    if (!sent_) return backend_ != nullptr ? Cause::kConnectTimeout : Cause::kRouteTimeout;
    const net::Time progress = standing(record_.start).active_at;
    const bool was_silent = loop().now() - progress >= progress - record_.start;
    return request_done_ && !answered() && was_silent ? Cause::kResponseTimeout
                                                      : Cause::kRouteTimeout;
  }

  void on_request_deadline() { give_up(deadline_cause()); }

  void on_call_deadline() {
    const Cause cause = deadline_cause();
    fail_try(cause, cause != Cause::kRouteTimeout && repeatable());
  }

  bool answered() const { return record_.status != 0; }

  bool backend_speaks_http2() const { return record_.last_try.version == http::Version::kHttp2; }

  http::Pool& pool_for(Target& target) {
    return connection_->private_pools.in_place_of(
        target, http::authenticates_connection(request_.head().fields));
  }

  bool reuse(Target& target, bool fresh) override {
    // HTTP/2 has no Upgrade, and backends that speak it take WebSockets over HTTP/1.1.
    const bool upgrading = !request_.head().upgrade.empty();
    record_.last_try.version = upgrading ? http::Version::kHttp11 : route().backend->version;
    backend_ = pool_for(target).reuse(record_.last_try.version, from_backend_, fresh);
    if (backend_ == nullptr) return false;
    if (backend_->ready()) send_request();
    return true;
  }

  void adopt(Target& target, net::ChannelPtr channel) override {
    backend_ = pool_for(target).adopt(std::move(channel), record_.last_try.version, from_backend_);
  }

  void send_request() {
    mark_connected();
    http::RequestHead head = request_.head();
    http::Fields& fields = sender_.forwarded_fields(head);
    for (const FilterPtr& filter : filters_) filter->on_request_head(fields);
    observer().on_try_send(record_, fields);
    head.fields = fields;
    head.host = record_.upstream_host;
    head.target = record_.upstream_target;
    request_.send(*backend_, head);
    sent_ = true;
    if (backend_speaks_http2()) {
      share_.prepare_response_window(*backend_, target().last_response_bytes);
    }
    limit_held_body(0);
    regulate();
  }

  // Whatever the method, the request may turn out never to have reached the backend.
  void limit_held_body(size_t more) {
    const size_t most =
        connection_->budget.overdrawn() ? http::BufferBudget::kSmallestPiece : kMaxReplayBytes;
    if (request_.body_size() + more > most) request_.forget_body();
  }

  void on_request_data(std::string_view bytes, bool end) {
    record_.request_bytes += bytes.size();
    request_done_ = end;
    awaiting_continue_ = false;
    if (sent_) {
      backend_->send_data(bytes, end);
      limit_held_body(bytes.size());
    }
    request_.add_data(bytes, end);
    for (const FilterPtr& filter : filters_) filter->on_request_data(bytes, end);
    if (!end && record_.version == http::Version::kHttp2 && record_.request_bytes >= kLargeUpload) {
      share_.widen_request_window(*client_);
    }
    finish_or_regulate();
  }

  // Not while the body is kept for another try.
  net::Shortcut request_shortcut() {
    if (std::ranges::any_of(filters_, &Filter::reads_body)) return {};
    return sent_ && !request_.whole() ? backend_->direct_output() : net::Shortcut();
  }

  void passed_unseen(size_t count, http::Stream& to, uint64_t& total) {
    total += count;
    to.sent_directly(count);
    regulate();
  }

  void on_request_trailers(http::FieldSpan received) {
    http::Fields fields = sender_.forwarded_trailers(received);
    for (const FilterPtr& filter : filters_) filter->on_request_trailers(fields);
    request_done_ = true;
    if (sent_) backend_->send_trailers(fields);
    request_.add_trailers(fields);
    regulate();
  }

  void on_response(const http::ResponseHead& head, bool end) {
    mark_answered();
    request_.forget_body();
    awaiting_continue_ &= head.status != 100;
    if (head.status < 200 && head.status != 101) return relay_interim(head);
    record_.last_try.status = head.status;
    if (head.status == 101) {
      if (!asked_for(head.upgrade)) return fail_try(Cause::kBadResponse, false);
      tunnel_ = true;
      if (deadlines_) deadlines_->stop();  // The exchange of messages is over.
      request_done_ = false;
    }
    record_.status = head.status;
    record_.response_start = loop().now();
    response_done_ = end;
    grpc_ = grpc_ && http::is_grpc(head.fields);
    event_stream_ = !end && http::has_content_type(head.fields, "text/event-stream");
    filters_.empty() ? client_->send_head(head, end) : send_filtered(head, end);
    finish_or_regulate();
  }

  void send_filtered(http::ResponseHead head, bool end) {
    http::Fields& fields = editable_copy(head.fields);
    for (const FilterPtr& filter : filters_) filter->on_response_head(head, fields);
    head.fields = fields;
    client_->send_head(head, end);
  }

  http::FieldSpan other_fields(http::FieldSpan received) {
    if (filters_.empty()) return received;
    http::Fields& fields = editable_copy(received);
    for (const FilterPtr& filter : filters_) filter->on_other_response_fields(fields);
    return fields;
  }

  bool asked_for(std::string_view protocol) const {
    return !protocol.empty() && http::list_contains(request_.head().upgrade, protocol);
  }

  // Flow control does not cover heads, so their number is bounded.
  void relay_interim(http::ResponseHead head) {
    if (interim_responses_ == kMaxInterimResponses) return;
    ++interim_responses_;
    head.fields = other_fields(head.fields);
    client_->send_head(head, false);
    regulate();
  }

  void on_response_data(std::string_view bytes, bool end) {
    record_.response_bytes += bytes.size();
    response_done_ = end;
    client_->send_data(bytes, end);
    if (!end && backend_speaks_http2() && record_.response_bytes >= kLargeDownload) {
      share_.widen_response_window(*backend_);
    }
    finish_or_regulate();
  }

  void on_response_trailers(http::FieldSpan fields) {
    client_->send_trailers(other_fields(fields));
    complete();
  }

  void complete() {
    target().last_response_bytes = record_.response_bytes;
    finish(Cause::kNone);
  }

  void finish_or_regulate() {
    if (response_done_ && (request_done_ || !tunnel_)) return complete();
    regulate();
  }

  // After every event: each side reads only while the other can take it, and the clock runs against
  // whoever is being waited for.
  void regulate() {
    note_progress();
    if (record_.request_bytes > 0) {
      share_.set_upload_bytes(request_.body_memory() + (sent_ ? backend_->buffered() : 0));
    }
    const size_t most_unsent = connection_->budget.spent() ? 1 : kMaxReplayBytes;
    const bool backend_full =
        sent_ ? share_.is_full(*backend_) : request_.body_size() >= most_unsent;
    if (std::exchange(client_paused_, backend_full) != backend_full) {
      backend_full ? client_->pause() : client_->resume();
    }
    if (!sent_) return;
    const bool client_full = share_.is_full(*client_);
    if (std::exchange(backend_paused_, client_full) != client_full) {
      client_full ? backend_->pause() : backend_->resume();
    }
    const Wait wait = current_wait();
    expect_within(wait.timeout, wait.otherwise);
  }

  struct Wait {
    net::Duration timeout{};
    Cause otherwise = Cause::kNone;
  };

  Wait current_wait() const {
    const Timeouts& timeouts = route().timeouts;
    // Any client can claim gRPC. Toward HTTP/1 it can only be gRPC-Web, whose requests end.
    if (grpc_ && backend_speaks_http2()) return {};
    if (backend_paused_) return {limits().body_timeout, Cause::kClientTimeout};
    if (client_paused_) return {timeouts.write, Cause::kWriteTimeout};
    if (tunnel_ || event_stream_ || (grpc_ && request_done_)) return {};
    if (answered()) return {timeouts.read, Cause::kReadTimeout};
    if (request_done_ || awaiting_continue_) return {timeouts.response, Cause::kResponseTimeout};
    return {limits().body_timeout, Cause::kClientTimeout};
  }

  // A peer that is still taking what was sent before is slow, and not silent.
  net::Duration time_left(Cause cause) const {
    if (!sent_) return {};
    const net::Time taken =
        cause == Cause::kClientTimeout ? client_->last_taken() : backend_->last_taken();
    return taken + current_wait().timeout - loop().now();
  }

  void on_timeout(Cause cause) override {
    if (const auto left = time_left(cause); left > net::Duration::zero())
      return expect_within(left, cause);
    if (cause == Cause::kClientTimeout) return give_up(cause);
    fail_try(cause, repeatable());
  }

  void on_backend_reset(Failure failure, ResetCode code) {
    backend_ = nullptr;
    reset_code_ = code;
    fail_try(cause_of(failure), repeatable() || (was_unread(failure) && request_.whole()));
  }

  bool repeatable() const {
    return !sent_ || (request_.whole() && is_idempotent(request_.head().method));
  }

  void on_client_reset(Failure failure) {
    client_ = nullptr;
    if (failure == Failure::kMalformed && !answered()) record_.status = 400;
    finish(failure == Failure::kMalformed ? Cause::kBadRequest : Cause::kClientGone);
  }

  void close_try() override {
    if (backend_ != nullptr) std::exchange(backend_, nullptr)->release(ResetCode::kCancel);
    sent_ = backend_paused_ = false;
    if (connection_ != nullptr) share_.end_try();
    if (deadlines_) deadlines_->start_call();
    observer().on_try_end(record_);
  }

  void give_up(Cause cause) override {
    if (!answered()) {
      record_.status = status_for(cause);
      record_.response_start = loop().now();
      http::Fields fields;
      for (const FilterPtr& filter : filters_) filter->on_own_answer(fields);
      record_.response_bytes = http::send_reply(*std::exchange(client_, nullptr), request_.head(),
                                                record_.status, fields);
    }
    finish(cause);
  }

  void finish(Cause cause) {
    end_try(cause);
    if (deadlines_) deadlines_->stop();
    for (const FilterPtr& filter : filters_) filter->on_end();
    if (client_ != nullptr) client_->release(reset_code_);
    if (connection_ != nullptr) share_.end_request();
    record_.cause = cause;
    record_.end = loop().now();
    observer().on_request_end(record_);
    retire();
  }

  Sender sender_;
  RequestRecord record_;
  HeldRequest request_;
  FromClient from_client_{*this};
  FromBackend from_backend_{*this};
  http::ServerStream* client_;
  http::ClientConnection* connection_;
  BufferShare share_;
  Filters filters_;
  std::unique_ptr<Deadlines> deadlines_;
  http::ClientStream* backend_ = nullptr;
  ResetCode reset_code_ = ResetCode::kInternalError;
  uint32_t interim_responses_ = 0;
  bool request_done_;
  bool grpc_;
  bool sent_ = false;  // On this try.
  bool response_done_ = false;
  bool awaiting_continue_ = false;
  bool tunnel_ = false;
  bool event_stream_ = false;
  bool client_paused_ = false;
  bool backend_paused_ = false;
};

}  // namespace

void describe_request(const Incoming& request, net::Time now, RequestRecord& record) {
  record.method = request.head.method;
  record.host = request.head.host;
  record.target = request.head.target;
  record.fields = request.head.fields;
  record.version = request.head.version;
  record.tls = request.stream.peer().tls;
  record.peer = request.stream.peer().socket;
  record.client = request.sender.client(request.head.fields);
  record.match = request.match;
  record.start = now;
}

void start_exchange(const WorkerContext& context, const Incoming& request, const RoutePtr& route,
                    std::string_view upstream_target) {
  net::spawn<Exchange>(context, request, route, upstream_target);
}

}  // namespace minke::proxy
