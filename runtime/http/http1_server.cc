// A client's HTTP/1 connection. It carries one stream at a time, so it is that stream.

#include "runtime/http/http1_writer.h"
#include "runtime/http/reply.h"
#include "runtime/net/closer.h"

namespace minke::http {
namespace {

using namespace std::chrono_literals;

// A client that has left and one that has only finished sending look the same, until we write.
constexpr auto kHalfCloseGrace = 1s;
// A connection that was used this recently may have a request on the wire.
constexpr auto kRecentUse = 500ms;

class Http1Server final : public net::Resident, net::ChannelHandler, ServerStream {
 public:
  Http1Server(const ServerContext& context, net::ChannelPtr channel, const Peer& peer)
      : Resident(context.loop), context_(context), channel_(std::move(channel)), peer_(peer) {
    channel_->set_handler(*this);
    timer_.start(limits().head_timeout);
  }

  // The gateway has stopped. A close would pass for the end of a body that has no other.
  ~Http1Server() override {
    const bool unfinished = channel_ && active_ && request_.answered;
    if (unfinished && writer_.framing() == Framing::kUntilClose) channel_->abort();
  }

  void drain() override {
    request_.persistent = false;
    if (!active_ && !scanner_.started()) timer_.start(idle_since_ + kRecentUse - loop().now());
  }

  bool evict() override {
    if (active_ || channel_->unwritten() > 0 || loop().now() < idle_since_ + kRecentUse)
      return false;
    channel_->close();
    hang_up(net::Ending::kClose);
    return true;
  }

  // A request in progress is counted by its handler.
  net::Holding holding() const override {
    if (handler_ != nullptr) return {};
    return {.bytes = channel_->output_memory() + channel_->input_memory(),
            .active_at = idle_since_};
  }

  void shed() override { abort(); }

 private:
  // What is known of the request in hand.
  struct Request {
    bool old = false;  // HTTP/1.0.
    bool is_head = false;
    bool persistent = false;
    bool last = false;          // The client says that it will send nothing after it.
    bool body_arrived = false;  // All of it, though it may not have been read yet.
    bool may_upgrade = false;
    bool end_owed = false;  // The client half-closed before its tunnel began.
    bool done = false;
    bool answered = false;  // With a final head.
  };

  const GatewayLimits& limits() const { return context_.limits; }

  size_t on_bytes(std::string_view bytes) override {
    if (!active_ && !channel_->congested()) return read_head(bytes);
    if (active_ && !request_.done) return read_body(bytes);
    // Some clients end a body with a spare line. Pausing for it would hide their leaving.
    if (!request_.may_upgrade && bytes.starts_with("\r\n")) return 2;
    channel_->pause();  // A pipelined request waits for its turn.
    return 0;
  }

  size_t read_head(std::string_view bytes) {
    if (bytes.starts_with("\r\n")) return 2;
    if (bytes == "\r") return 0;
    if (!is_token(bytes.substr(0, 1))) return refuse({}, 400);
    const bool started = scanner_.started();
    const auto [status, text, has_bare_lf] = scanner_.scan(bytes, limits().max_head_bytes);
    if (status == HeadScanner::Status::kMalformed) return refuse({}, 400);
    if (status == HeadScanner::Status::kTooLarge) return refuse({}, 431);
    if (status == HeadScanner::Status::kIncomplete) {
      if (!started) timer_.start(limits().head_timeout);
      return 0;
    }
    Http1Request request = parse_request(text, limits().max_headers);
    if (request.refusal != 0) return refuse(request.head, request.refusal);
    start_request(request, bytes.size() - text.size());
    return text.size();
  }

  void start_request(Http1Request& request, size_t bytes_after_head) {
    const Envelope& envelope = request.envelope;
    const uint64_t length = envelope.length == kUnknownLength ? 0 : envelope.length;
    activate(request.head);
    request_.last = envelope.close || (request_.old && !envelope.keep_alive);
    request_.persistent = !request_.last && !loop().draining();
    request_.body_arrived = !envelope.chunked && bytes_after_head >= length;
    request_.done = !envelope.chunked && length == 0;
    reader_.start(envelope.chunked ? Framing::kChunked : Framing::kLength, length);
    if (request_.done && !offers_http(envelope.upgrade)) request.head.upgrade = envelope.upgrade;
    request_.may_upgrade = !request.head.upgrade.empty();
    context_.service.on_request(*this, request.head, request_.done);
  }

  // A tunnel to HTTP, of any version or draft or over TLS, would carry requests never routed.
  static bool offers_http(std::string_view upgrade) {
    while (!upgrade.empty()) {
      const std::string_view offer = pop_item(upgrade);
      const std::string_view name = offer.substr(0, offer.find_first_of("/-"));
      if (list_contains("h2c,h2,HTTP,TLS", name)) return true;
    }
    return false;
  }

  void activate(const RequestHead& head) {
    timer_.stop();
    active_ = true;
    request_ = {.old = head.version == Version::kHttp10, .is_head = head.method == "HEAD"};
  }

  size_t refuse(const RequestHead& head, int status) {
    activate(head);
    context_.service.on_bad_request(*this, head, status);
    return 0;
  }

  size_t read_body(std::string_view bytes) {
    const BodyReader::Piece piece = reader_.read(bytes, limits());
    if (piece.malformed) {
      reject_body();
      return 0;
    }
    request_.done = piece.end;
    if (handler_ != nullptr) {
      deliver(piece, *handler_);
    } else if (piece.end) {
      await_request();
    }
    return piece.taken;
  }

  net::Shortcut shortcut() override {
    if (handler_ == nullptr || request_.done) return {};
    return handler_->shortcut().at_most(reader_.plain_bytes());
  }

  void on_shortcut(size_t count) override {
    reader_.skip(count);
    handler_->on_shortcut(count);
  }

  void reject_body() {
    reset_handler(Failure::kMalformed);
    request_.persistent = false;
    if (request_.answered) return release(ResetCode::kInternalError);
    send_reply(*this, {}, 400);
  }

  void on_eof() override {
    half_closed_ = true;
    request_.persistent = false;
    if (!active_) return hang_up(net::Ending::kClose);
    if (request_.done) return timer_.start(kHalfCloseGrace);
    if (reader_.framing() != Framing::kUntilClose) return on_failure();
    request_.done = true;
    half_closed_ = false;  // In a tunnel, that is no sign of leaving.
    handler_->on_data({}, true);
  }

  void on_failure() override {
    reset_handler(Failure::kReset);
    hang_up(net::Ending::kAbort);
  }

  void on_drained() override {
    if (handler_ != nullptr) return handler_->on_drained();
    channel_->resume();
  }

  void on_timeout() {
    if (std::exchange(request_.end_owed, false)) return on_eof();
    if (active_) return channel_->unwritten() > 0 ? timer_.start(kHalfCloseGrace) : on_failure();
    if (scanner_.started()) {
      refuse({}, 408);
    } else {
      hang_up(channel_->delivering() ? net::Ending::kLinger : net::Ending::kClose);
    }
  }

  void reset_handler(Failure failure) {
    if (auto* handler = std::exchange(handler_, nullptr))
      handler->on_reset(failure, ResetCode::kCancel);
  }

  const Peer& peer() const override { return peer_; }
  ClientConnection& connection() override { return connection_; }
  size_t buffered() const override { return channel_->output_memory(); }
  void set_handler(StreamHandler& handler) override { handler_ = &handler; }
  bool congested() const override { return channel_->congested(); }
  net::Time last_taken() const override { return channel_->last_taken(); }
  void pause() override { channel_->pause(); }
  void resume() override { channel_->resume(); }

  void send_head(const ResponseHead& head, bool end) override {
    if (head.status < 200 && request_.old) return;
    net::Buffer& out = channel_->output();
    out.append("HTTP/1.1 ");
    out.append_number(head.status);
    out.append(" ", head.reason.empty() ? reason_phrase(head.status) : head.reason, "\r\n");
    write_fields(out, head.fields);
    add_missing_fields(head, [&](std::string_view name, std::string_view value) {
      out.append(name, ": ", value, "\r\n");
    });
    if (!head.upgrade.empty()) out.append("Connection: Upgrade\r\nUpgrade: ", head.upgrade, "\r\n");
    if (head.status == 101) start_tunnel();
    if (head.status >= 200) start_body(out, head, end);
    out.append("\r\n");
  }

  void start_body(net::Buffer& out, const ResponseHead& head, bool end) {
    const bool has_body = status_has_body(head.status) && !request_.is_head;
    const uint64_t length = end && has_body ? 0 : head.length;
    if (length != kUnknownLength && status_has_length(head.status)) write_length(out, length);
    if (!has_body || length != kUnknownLength) {
      writer_.start(Framing::kLength, has_body ? length : 0);
    } else if (request_.old) {
      writer_.start(Framing::kUntilClose);
      request_.persistent = false;
    } else {
      writer_.start(Framing::kChunked);
      out.append(kChunkedField);
    }
    request_.answered = true;
    if (connection_.closing || (!request_.done && !request_.body_arrived))
      request_.persistent = false;
    if (!request_.persistent) out.append("Connection: close\r\n");
    if (request_.persistent && request_.old) out.append("Connection: keep-alive\r\n");
  }

  void start_tunnel() {
    request_ = {.last = true, .end_owed = std::exchange(half_closed_, false), .answered = true};
    if (request_.end_owed) timer_.start(0s);
    reader_.start(Framing::kUntilClose);
    writer_.start(Framing::kUntilClose);
    channel_->resume();
  }

  void send_data(std::string_view bytes, bool end) override {
    writer_.write(*channel_, bytes, end);
    if (half_closed_) timer_.start(kHalfCloseGrace);
  }

  void send_trailers(FieldSpan fields) override { writer_.write_trailers(*channel_, fields); }

  net::Shortcut direct_output() override { return {channel_.get(), writer_.plain_bytes()}; }

  void sent_directly(size_t count) override {
    writer_.skip(count);
    if (half_closed_) timer_.start(kHalfCloseGrace);
  }

  void release(ResetCode /*code*/) override {
    handler_ = nullptr;
    if (!request_.answered || !writer_.complete()) {
      // Without a length or a last chunk to miss, only a reset tells the client.
      const bool silent = request_.answered && writer_.framing() == Framing::kUntilClose;
      if (channel_->congested()) channel_->abort();
      return hang_up(silent ? net::Ending::kAbort : net::Ending::kLinger);
    }
    if (!request_.persistent) {
      return hang_up(request_.last && request_.done ? net::Ending::kClose : net::Ending::kLinger);
    }
    channel_->resume();
    if (request_.done) await_request();
  }

  void abort() override {
    handler_ = nullptr;
    channel_->abort();
    hang_up(net::Ending::kAbort);
  }

  void await_request() {
    active_ = false;
    idle_since_ = loop().now();
    timer_.start(limits().idle_timeout);
  }

  void hang_up(net::Ending ending) {
    timer_.stop();
    retire();
    if (channel_->closed()) return;
    if (half_closed_ && ending == net::Ending::kLinger) ending = net::Ending::kClose;
    net::close_after_writing(loop(), std::move(channel_), ending, limits().body_timeout);
  }

  const ServerContext& context_;
  net::ChannelPtr channel_;
  StreamHandler* handler_ = nullptr;
  net::Timer timer_{loop().timers(), net::Callback::to<&Http1Server::on_timeout>(this)};
  net::Time idle_since_ = loop().now();
  HeadScanner scanner_;
  BodyReader reader_{Syntax::kStrict};
  BodyWriter writer_;
  Peer peer_;
  ClientConnection connection_;
  Request request_;
  bool active_ = false;
  bool half_closed_ = false;
};

}  // namespace

void serve_http1(const ServerContext& context, net::ChannelPtr channel, const Peer& peer) {
  net::spawn<Http1Server>(context, std::move(channel), peer);
}

}  // namespace minke::http
