// An HTTP/2 connection to a backend, which many clients' requests share.

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/http/envelope.h"
#include "runtime/http/http2_session.h"
#include "runtime/http/ping_schedule.h"
#include "runtime/http/pool.h"

namespace minke::http {
namespace {

class Http2ClientStream final : public Http2Stream, public ClientStream {
 public:
  Http2ClientStream(Http2Session& session, ResponseHandler& handler, bool ready, uint64_t position,
                    bool encrypted)
      : Http2Stream(session, 0),
        position_(position),
        encrypted_(encrypted),
        ready_(ready),
        may_be_stale_(ready) {
    attach(handler);
  }

  void become_ready() {
    ready_ = true;
    response_handler()->on_ready();
  }

  // Before the channel closes, notes whether the request can have got through it.
  void check_delivery(const net::Channel& channel) {
    delivered_ = channel.may_have_reached(position_);
  }

  // What the end of the connection means for it.
  Failure loss(bool frozen) const {
    if (!ready_) return Failure::kConnect;
    if (!head_sent_ || !delivered_) return Failure::kRefused;
    return frozen ? Failure::kUnresponsive : may_be_stale_ ? Failure::kStale : Failure::kReset;
  }

 private:
  ResponseHandler* response_handler() const { return static_cast<ResponseHandler*>(handler_); }

  bool ready() const override { return ready_; }

  void send_head(const RequestHead& head, bool end) override {
    HeaderList list;
    list.add(":method", head.method);
    list.add(":scheme", encrypted_ ? "https" : "http");
    list.add(":authority", head.host);
    list.add(":path", head.target);
    list.add(head.fields);
    if (head.accepts_trailers) list.add("te", "trailers");
    if (head.length != kUnknownLength) list.add_number("content-length", head.length);
    wants_trailers_ = head.accepts_trailers && head.version == Version::kHttp11;
    id_ = nghttp2_submit_request(session_.handle(), nullptr, list.data(), list.size(),
                                 start_body(end), static_cast<Http2Stream*>(this));
  }

  void on_head(Fields& fields, bool end) override {
    may_be_stale_ = false;
    if (fields.empty()) return reset(NGHTTP2_PROTOCOL_ERROR);
    ResponseHead head{.status = parse_integer<int>(fields.front().value).value_or(0)};
    fields.erase(fields.begin());
    const Envelope envelope = open_envelope(fields);
    if (head.status < 100 || envelope.malformed) return reset(NGHTTP2_PROTOCOL_ERROR);
    has_head_ = head.status >= 200;
    head.fields = fields;
    // Toward HTTP/1.1, trailers need chunks.
    if (end || !(envelope.announces_trailers || wants_trailers_)) head.length = envelope.length;
    if (handler_ != nullptr) response_handler()->on_head(head, end);
  }

  Failure failure_for(uint32_t code) const override {
    if (code == NGHTTP2_REFUSED_STREAM && !has_head_) return Failure::kRefused;
    return code == NGHTTP2_PROTOCOL_ERROR ? Failure::kMalformed : Failure::kReset;
  }

  void release(ResetCode code) override {
    detach();
    if (id_ <= 0) {
      delete this;  // nghttp2 has not heard of it.
    } else if (!end_sent_ || !end_received_) {
      reset(static_cast<uint32_t>(code));
    }
  }

  uint64_t position_;  // In the channel's output. The request lies after it.
  bool encrypted_;
  bool delivered_ = true;
  bool ready_;
  bool may_be_stale_;
  bool wants_trailers_ = false;
};

constexpr std::chrono::milliseconds kPingCheckInterval{500};

class Http2Client final : public Http2Session, public Pooled {
 public:
  Http2Client(Pool& pool, net::ChannelPtr channel)
      : Http2Session(pool.loop, pool.limits, std::move(channel), Role::kClient),
        pool_(pool.shared_from_this()),
        most_streams_(pool.http2_streams) {
    pool.http2.push_back(*this);
  }

  ClientStream* open(ResponseHandler& handler) override {
    // A backend that has vanished without a word must not be given every new request.
    const bool silent = pings_.asked_at() < loop().now() - limits_.connect_timeout ||
                        pings_.unanswered_since() < loop().now() - kPingCheckInterval;
    if (stream_count_ >= most_streams_ || silent) return nullptr;
    if (nghttp2_session_check_request_allowed(handle()) == 0) return nullptr;
    pings_.on_request(loop().now());
    if (!ping_timer_.running()) ping_timer_.start(kPingCheckInterval);
    return new Http2ClientStream(*this, handler, ready_, channel_->output_position(),
                                 pool_->encrypted);
  }

  void close_when_idle() override { on_activity(); }

  bool evict() override {
    if (handled_streams_ > 0) return false;
    channel_->close();
    finish();
    return true;
  }

 private:
  size_t on_bytes(std::string_view bytes) override {
    pings_.on_bytes(loop().now());
    return Http2Session::on_bytes(bytes);
  }

  void on_eof() override { on_failure(); }

  // What is unwritten is dropped, since it may be sent again elsewhere.
  void on_failure() override {
    streams_.for_each([&](Http2Stream& left) {
      static_cast<Http2ClientStream&>(left).check_delivery(*channel_);
    });
    channel_->close();
    finish();
  }

  void on_message_frame() override { pings_.on_message(); }

  void check_liveness() {
    if (retired() || handled_streams_ == 0) return;
    ping_timer_.start(kPingCheckInterval);
    if (!ready_) return;  // The requests time that themselves.
    const net::Time now = loop().now();
    if (pings_.unanswered_since() == net::kNever) {
      if (now < pings_.next_ping()) return;
      nghttp2_submit_ping(handle(), NGHTTP2_FLAG_NONE, nullptr);
      pings_.on_ping(now);
      delivered_ = channel_->delivered_position();
      return send_soon();
    }
    // The PING may be waiting behind an upload that the backend takes slowly.
    const uint64_t before = std::exchange(delivered_, channel_->delivered_position());
    if (delivered_ > before && channel_->delivering()) taken_at_ = now;
    if (now < std::max(pings_.unanswered_since(), taken_at_) + limits_.connect_timeout) return;
    frozen_ = true;
    channel_->abort();
    finish();
  }

  // Requests wait for the backend's settings, which say how many it takes.
  void on_control_frame(const nghttp2_frame& frame) override {
    if (frame.hd.type == NGHTTP2_PING && (frame.hd.flags & NGHTTP2_FLAG_ACK) != 0)
      pings_.on_answer();
    if (frame.hd.type != NGHTTP2_SETTINGS) return;
    constexpr uint32_t kMostStreams = 1000;
    most_streams_ = std::min(kMostStreams, nghttp2_session_get_remote_settings(
                                               handle(), NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS));
    pool_->http2_streams = std::max(most_streams_, 1U);
    if (std::exchange(ready_, true)) return;
    uint32_t admitted = 0;
    streams_.for_each([&](Http2Stream& waiting) {
      if (++admitted > most_streams_) return waiting.destroy(Failure::kRefused, ResetCode::kCancel);
      static_cast<Http2ClientStream&>(waiting).become_ready();
    });
  }

  void on_activity() override {
    if (handled_streams_ > 0) return idle_timer_.stop();
    const bool worth_keeping = ready_ && !pool_->closed();
    idle_timer_.start(worth_keeping ? limits_.backend_idle_timeout : std::chrono::milliseconds(0));
  }

  void on_idle() {
    if (retired()) return;
    if (!ready_) channel_->close();
    terminate(NGHTTP2_NO_ERROR);
  }

  void on_closed() override {
    Pooled::unlink();
    streams_.for_each([&](Http2Stream& left) {
      left.destroy(static_cast<Http2ClientStream&>(left).loss(frozen_), ResetCode::kInternalError);
    });
  }

  std::shared_ptr<Pool> pool_;
  net::Timer idle_timer_{loop().timers(), net::Callback::to<&Http2Client::on_idle>(this)};
  net::Timer ping_timer_{loop().timers(), net::Callback::to<&Http2Client::check_liveness>(this)};
  PingSchedule pings_;
  uint64_t delivered_ = 0;  // These two follow the output while a PING is unanswered.
  net::Time taken_at_;
  uint32_t most_streams_;
  bool ready_ = false;
  bool frozen_ = false;
};

}  // namespace

Pooled& start_http2_client(Pool& pool, net::ChannelPtr channel) {
  return net::spawn<Http2Client>(pool, std::move(channel));
}

}  // namespace minke::http
