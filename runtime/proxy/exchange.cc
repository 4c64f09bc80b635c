#include "runtime/proxy/exchange.h"

#include "runtime/http/envelope.h"
#include "runtime/http/reply.h"
#include "runtime/proxy/backend_call.h"
#include "runtime/proxy/held_request.h"

namespace minke::proxy {
namespace {

using http::Failure;
using http::ResetCode;

int status_for(Cause cause) {
  switch (cause) {
    case Cause::kClientTimeout:
      return 408;
    case Cause::kResolveFailed:
      return 503;
    case Cause::kConnectTimeout:
    case Cause::kWriteTimeout:
    case Cause::kResponseTimeout:
      return 504;
    default:
      return 502;
  }
}

Cause cause_of(Failure failure) {
  switch (failure) {
    case Failure::kConnect:
      return Cause::kConnectFailed;
    case Failure::kRefused:
      return Cause::kRefusedStream;
    case Failure::kStale:
      return Cause::kStaleConnection;
    case Failure::kMalformed:
      return Cause::kBadResponse;
    default:
      return Cause::kBackendReset;
  }
}

class Exchange final : public BackendCall, public net::Recycled {
 public:
  Exchange(net::Loop& loop, const GatewayLimits& limits, Observer& observer,
           const Incoming& request, const RoutePtr& route, std::string_view upstream_target)
      : BackendCall(loop, route, record_.last_try, record_.tries),
        limits_(limits),
        observer_(observer),
        sender_(request.sender),
        request_(request.head, upstream_target, request.end),
        client_(&request.stream),
        request_done_(request.end),
        grpc_(http::is_grpc(request.head.fields)) {
    const http::RequestHead& head = request_.head();
    describe_request({request.stream, head, request.end, sender_}, loop.now(), record_);
    record_.route = &route->label;
    record_.upstream_target = request_.upstream_target();
    record_.upstream_host = !route->host.empty() ? route->host
                            : head.host.empty()  ? route->backend->name
                                                 : head.host;
    awaiting_continue_ = !request.end && find(head.fields, http::Known::kExpect) != nullptr;
    client_->set_handler(from_client_);
    observer_.on_request_start(record_);
    start_try();
  }

  // The gateway has stopped. Each stream ends with its connection, and may be gone already.
  ~Exchange() override {
    client_ = nullptr;
    backend_ = nullptr;
    if (!retired()) finish(Cause::kShutdown);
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
    net::Shortcut shortcut() override { return self.client_->direct_output(); }
    void on_shortcut(size_t count) override {
      self.passed_unseen(count, *self.client_, self.record_.response_bytes);
    }
    Exchange& self;
  };

  bool answered() const { return record_.status != 0; }

  bool open(http::Pool& pool, bool fresh) override {
    // HTTP/2 has no Upgrade, and backends that speak it take WebSockets over HTTP/1.1.
    const bool upgrading = !request_.head().upgrade.empty();
    record_.last_try.version = upgrading ? http::Version::kHttp11 : route().backend->version;
    backend_ = pool.open(record_.last_try.version, from_backend_, fresh);
    if (backend_ == nullptr) return false;
    if (backend_->ready()) send_request();
    return true;
  }

  void send_request() {
    mark_connected();
    http::RequestHead head = request_.head();
    http::Fields& fields = sender_.forwarded_fields(head);
    observer_.on_try_send(record_, fields);
    head.fields = fields;
    head.host = record_.upstream_host;
    head.target = record_.upstream_target;
    request_.send(*backend_, head);
    sent_ = true;
    limit_held_body(0);
    regulate();
  }

  // Only an HTTP/2 backend can promise that it did not act on a request.
  void limit_held_body(size_t more) {
    if (!request_.whole() || request_.body_size() + more == 0) return;
    const bool useful =
        record_.last_try.version == http::Version::kHttp2 || request_.is_idempotent();
    if (!useful || request_.body_size() + more > kMaxReplayBytes) request_.forget_body();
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
    finish_or_regulate();
  }

  // Not while the body is kept for another try.
  net::Shortcut request_shortcut() {
    return sent_ && !request_.whole() ? backend_->direct_output() : net::Shortcut();
  }

  void passed_unseen(size_t count, http::Stream& to, uint64_t& total) {
    total += count;
    to.sent_directly(count);
    regulate();
  }

  void on_request_trailers(http::FieldSpan received) {
    const http::Fields fields = sender_.forwarded_trailers(received);
    request_done_ = true;
    if (sent_) backend_->send_trailers(fields);
    request_.add_trailers(fields);
    regulate();
  }

  void on_response(const http::ResponseHead& head, bool end) {
    request_.forget_body();
    awaiting_continue_ &= head.status != 100;
    if (head.status < 200 && head.status != 101) return relay_interim(head);
    record_.last_try.status = head.status;
    if (head.status == 101) {
      if (!asked_for(head.upgrade)) return fail_try(Cause::kBadResponse, false);
      tunnel_ = true;
      request_done_ = false;
    }
    record_.status = head.status;
    record_.response_start = loop().now();
    response_done_ = end;
    grpc_ = grpc_ && http::is_grpc(head.fields);
    event_stream_ = !end && http::has_content_type(head.fields, "text/event-stream");
    client_->send_head(head, end);
    finish_or_regulate();
  }

  bool asked_for(std::string_view protocol) const {
    return !protocol.empty() && http::list_contains(request_.head().upgrade, protocol);
  }

  // Flow control does not cover heads, so their number is bounded.
  void relay_interim(const http::ResponseHead& head) {
    if (interim_responses_ == kMaxInterimResponses) return;
    ++interim_responses_;
    client_->send_head(head, false);
    regulate();
  }

  void on_response_data(std::string_view bytes, bool end) {
    record_.response_bytes += bytes.size();
    response_done_ = end;
    client_->send_data(bytes, end);
    finish_or_regulate();
  }

  void on_response_trailers(http::FieldSpan fields) {
    client_->send_trailers(fields);
    finish(Cause::kNone);
  }

  void finish_or_regulate() {
    if (response_done_ && (request_done_ || !tunnel_)) return finish(Cause::kNone);
    regulate();
  }

  // After every event: each side reads only while the other can take it, and the clock runs against
  // whoever is being waited for.
  void regulate() {
    const bool backend_full =
        sent_ ? backend_->congested() : request_.body_size() >= kMaxReplayBytes;
    if (std::exchange(client_paused_, backend_full) != backend_full) {
      backend_full ? client_->pause() : client_->resume();
    }
    if (!sent_) return;
    const bool client_full = client_->congested();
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
    if (grpc_ && record_.last_try.version == http::Version::kHttp2) return {};
    if (backend_paused_) return {limits_.body_timeout, Cause::kClientTimeout};
    if (client_paused_) return {timeouts.write, Cause::kWriteTimeout};
    if (tunnel_ || event_stream_ || (grpc_ && request_done_)) return {};
    if (answered()) return {timeouts.read, Cause::kReadTimeout};
    if (request_done_ || awaiting_continue_) return {timeouts.response, Cause::kResponseTimeout};
    return {limits_.body_timeout, Cause::kClientTimeout};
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
    fail_try(cause_of(failure), repeatable() || (failure == Failure::kRefused && request_.whole()));
  }

  bool repeatable() const { return !sent_ || (request_.whole() && request_.is_idempotent()); }

  void on_client_reset(Failure failure) {
    client_ = nullptr;
    if (failure == Failure::kMalformed && !answered()) record_.status = 400;
    finish(failure == Failure::kMalformed ? Cause::kBadRequest : Cause::kClientGone);
  }

  void close_try() override {
    if (backend_ != nullptr) std::exchange(backend_, nullptr)->release(ResetCode::kCancel);
    sent_ = backend_paused_ = false;
    observer_.on_try_end(record_);
  }

  void give_up(Cause cause) override {
    if (!answered()) {
      record_.status = status_for(cause);
      record_.response_start = loop().now();
      record_.response_bytes =
          http::send_reply(*std::exchange(client_, nullptr), request_.head(), record_.status);
    }
    finish(cause);
  }

  void finish(Cause cause) {
    end_try(cause);
    if (client_ != nullptr) client_->release(reset_code_);
    record_.cause = cause;
    record_.end = loop().now();
    observer_.on_request_end(record_);
    retire();
  }

  const GatewayLimits& limits_;
  Observer& observer_;
  Sender sender_;
  HeldRequest request_;
  RequestRecord record_;
  FromClient from_client_{*this};
  FromBackend from_backend_{*this};
  http::ServerStream* client_;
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
  record.start = now;
}

void start_exchange(net::Loop& loop, const GatewayLimits& limits, Observer& observer,
                    const Incoming& request, const RoutePtr& route,
                    std::string_view upstream_target) {
  net::spawn<Exchange>(loop, limits, observer, request, route, upstream_target);
}

}  // namespace minke::proxy
