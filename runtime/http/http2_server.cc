// A client's HTTP/2 connection.

#include <algorithm>
#include <string>

#include "runtime/base/text.h"
#include "runtime/http/envelope.h"
#include "runtime/http/http2_session.h"

namespace minke::http {
namespace {

// Takes the pseudo-fields, whose presence and order nghttp2 has checked.
RequestHead take_request_line(Fields& fields) {
  RequestHead head{.version = Version::kHttp2};
  auto next = fields.begin();
  for (; next != fields.end() && next->name.starts_with(':'); ++next) {
    if (next->name == ":method") head.method = next->value;
    if (next->name == ":path") head.target = next->value;
    if (next->name == ":authority") head.host = next->value;
  }
  fields.erase(fields.begin(), next);
  return head;
}

// HTTP/2 clients send each cookie as a field of its own.
void join_cookies(Fields& fields) {
  if (std::ranges::count(fields, Known::kCookie, &HeaderField::known) < 2) return;
  thread_local std::string joined;
  joined.clear();
  std::erase_if(fields, [](const HeaderField& field) {
    if (field.known != Known::kCookie) return false;
    if (!field.value.empty()) joined.append(joined.empty() ? "" : "; ").append(field.value);
    return true;
  });
  fields.push_back({"cookie", joined, Known::kCookie});
}

class Http2ServerStream final : public Http2Stream, public ServerStream {
 public:
  Http2ServerStream(Http2Session& session, int32_t id, const ServerContext& context,
                    const Peer& peer, ClientConnection& connection)
      : Http2Stream(session, id), context_(context), peer_(peer), connection_(connection) {
    ++connection_.streams;
  }

  ~Http2ServerStream() override {
    --connection_.streams;
    connection_.budget.charge(charged_, 0);
  }

 private:
  void on_head(Fields& fields, bool end) override {
    has_head_ = true;
    const bool oversized = fields.empty();
    RequestHead head = take_request_line(fields);
    is_head_ = head.method == "HEAD";
    join_cookies(fields);
    const bool too_many = fields.size() > context_.limits.max_headers;
    const Envelope envelope = open_envelope(fields);
    if (head.host.empty()) head.host = envelope.host;
    head.fields = fields;
    head.accepts_trailers = envelope.accepts_trailers;
    // Toward HTTP/1.1, trailers need chunks.
    if (!envelope.announces_trailers) head.length = envelope.length;
    const bool two_hosts = envelope.has_host && !equals_ignoring_case(envelope.host, head.host);
    const int refusal = oversized || too_many             ? 431
                        : envelope.malformed || two_hosts ? 400
                                                          : refusal_for(head);
    if (refusal != 0) return context_.service.on_bad_request(*this, head, refusal);
    context_.service.on_request(*this, head, end);
  }

  Failure failure_for(uint32_t /*code*/) const override { return Failure::kReset; }

  // The response is whole, so the rest of the upload is not wanted.
  void on_end_sent() override {
    if (!end_received_) reset(NGHTTP2_NO_ERROR);
  }

  // The stream itself is charged, since its outbox may outlast its handler.
  void on_outbox_change() override { connection_.budget.charge(charged_, buffered()); }

  const Peer& peer() const override { return peer_; }
  ClientConnection& connection() override { return connection_; }
  void set_handler(StreamHandler& handler) override { attach(handler); }

  void send_head(const ResponseHead& head, bool end) override {
    HeaderList list;
    list.add_number(":status", head.status);
    list.add(head.fields);
    add_missing_fields(head, [&](auto name, auto value) { list.add(name, value); });
    if (head.length != kUnknownLength && status_has_length(head.status)) {
      list.add_number("content-length", head.length);
    }
    if (head.status < 200) {
      nghttp2_submit_headers(session_.handle(), NGHTTP2_FLAG_NONE, id_, nullptr, list.data(),
                             list.size(), nullptr);
      return session_.send_soon();
    }
    answered_ = true;
    nghttp2_submit_response(session_.handle(), id_, list.data(), list.size(),
                            start_body(end || is_head_ || !status_has_body(head.status)));
  }

  void release(ResetCode code) override {
    detach();
    resume();
    if (end_queued_ && answered_) return;
    // What came before a failure is still delivered, unless the client is not taking it.
    if (answered_ && !congested()) return reset_after_outbox(static_cast<uint32_t>(code));
    reset(static_cast<uint32_t>(code));
  }

  void abort() override {
    detach();
    resume();
    drop_outbox();
    reset(NGHTTP2_INTERNAL_ERROR);
  }

  const ServerContext& context_;
  const Peer& peer_;
  ClientConnection& connection_;
  uint32_t charged_ = 0;
  bool is_head_ = false;
  bool answered_ = false;
};

class Http2Server final : public Http2Session {
 public:
  Http2Server(const ServerContext& context, net::ChannelPtr channel, const Peer& peer)
      : Http2Session(context.loop, context.limits, std::move(channel), Role::kServer),
        context_(context),
        peer_(peer) {
    timer_.start(limits_.head_timeout);
    if (loop().draining()) drain();
  }

  ~Http2Server() override { delete_streams(); }  // They refer to its members.

  // The first GOAWAY stops new requests. A round trip later, none is in flight, and the second
  // can name the last.
  void drain() override {
    nghttp2_submit_shutdown_notice(handle());
    nghttp2_submit_ping(handle(), NGHTTP2_FLAG_NONE, nullptr);
    send_soon();
    round_trip_.start(std::chrono::seconds(1));
  }

  bool evict() override {
    if (stream_count_ > 0 || channel_->unwritten() > 0 ||
        loop().now() < idle_since_ + std::chrono::seconds(1))
      return false;
    channel_->close();
    finish();
    return true;
  }

  // A stream that has a handler is counted by it.
  net::Holding holding() const override {
    size_t bytes = channel_->output_memory();
    for (const Http2Stream* each = streams_.front(); each != nullptr;
         each = streams_.after(*each)) {
      if (!each->has_handler()) bytes += each->buffered();
    }
    return {.bytes = bytes, .active_at = idle_since_};
  }

  void shed() override {
    channel_->abort();
    finish();
  }

 private:
  Http2Stream* accept_stream(int32_t id) override {
    return new Http2ServerStream(*this, id, context_, peer_, connection_);
  }

  void on_control_frame(const nghttp2_frame& frame) override {
    if (frame.hd.type == NGHTTP2_SETTINGS && !std::exchange(greeted_, true)) on_activity();
    const bool is_pong = frame.hd.type == NGHTTP2_PING && (frame.hd.flags & NGHTTP2_FLAG_ACK) != 0;
    if (is_pong && round_trip_.running()) name_last_stream();
  }

  void name_last_stream() {
    round_trip_.stop();
    nghttp2_submit_goaway(handle(), NGHTTP2_FLAG_NONE,
                          nghttp2_session_get_last_proc_stream_id(handle()), NGHTTP2_NO_ERROR,
                          nullptr, 0);
    send_soon();
  }

  // nghttp2 limits only the resets that it receives. This allows those that it sends likewise.
  void on_provoked_reset() override {
    const net::Duration cost = net::Duration(std::chrono::seconds(1)) / limits_.reset_rate;
    resets_paid_until_ = std::max(resets_paid_until_, loop().now()) + cost;
    if (resets_paid_until_ - loop().now() > cost * limits_.reset_burst) {
      nghttp2_session_terminate_session(handle(), NGHTTP2_ENHANCE_YOUR_CALM);
    }
  }

  // A stream that has a handler is timed by it.
  void on_activity() override {
    if (std::exchange(connection_.closing, false)) drain();
    const bool timed_head = std::exchange(timing_head_, reading_head());
    if (reading_head()) {
      if (!timed_head) timer_.start(limits_.head_timeout);
    } else if (handled_streams_ > 0) {
      timer_.stop();
    } else {
      idle_since_ = loop().now();
      timer_.start(limits_.idle_timeout);
    }
  }

  void on_timeout() {
    if (retired()) return;
    // A client that is still reading its last responses is not idle.
    const net::Duration left = channel_->last_taken() + limits_.idle_timeout - loop().now();
    const bool reading =
        !reading_head() && channel_->unwritten() > 0 && left > net::Duration::zero();
    reading ? timer_.start(left) : terminate(NGHTTP2_NO_ERROR);
  }

  void on_closed() override {
    streams_.for_each([](Http2Stream& left) { left.destroy(Failure::kReset, ResetCode::kCancel); });
  }

  const ServerContext& context_;
  Peer peer_;
  ClientConnection connection_{.streams = 0};
  net::Timer timer_{loop().timers(), net::Callback::to<&Http2Server::on_timeout>(this)};
  net::Timer round_trip_{loop().timers(), net::Callback::to<&Http2Server::name_last_stream>(this)};
  net::Time idle_since_ = loop().now();
  net::Time resets_paid_until_;
  bool greeted_ = false;
  bool timing_head_ = false;
};

}  // namespace

void serve_http2(const ServerContext& context, net::ChannelPtr channel, const Peer& peer) {
  net::spawn<Http2Server>(context, std::move(channel), peer);
}

}  // namespace minke::http
