// An HTTP/1.1 connection to a backend. It carries one stream at a time, so it is that stream.

#include "runtime/http/http1_writer.h"
#include "runtime/http/pool.h"
#include "runtime/net/closer.h"

namespace minke::http {
namespace {

class Http1Client final : public net::Resident, public Pooled, net::ChannelHandler, ClientStream {
 public:
  Http1Client(Pool& pool, net::ChannelPtr channel)
      : Resident(pool.loop), pool_(pool.shared_from_this()), channel_(std::move(channel)) {
    channel_->set_handler(*this);
  }

  ClientStream* open(ResponseHandler& handler) override {
    Pooled::unlink();
    timer_.stop();
    handler_ = &handler;
    response_ = {.may_be_stale = connected_};
    delivered_ = request_position_ = channel_->output_position();
    return this;
  }

  void close_when_idle() override { close(); }

  bool evict() override {
    if (handler_ == nullptr) close();
    return retired();
  }

 private:
  struct Response {
    bool may_be_stale = false;
    bool begun = false;
    bool to_head = false;
    bool has_head = false;  // A final one.
    bool persistent = false;
    bool done = false;
    bool tunnel = false;
  };

  void on_connected() override {
    connected_ = true;
    handler_->on_ready();
  }

  size_t on_bytes(std::string_view bytes) override {
    if (handler_ == nullptr) return fail(Failure::kMalformed);  // Nothing was asked for.
    response_.begun = true;
    return response_.has_head ? read_body(bytes) : read_head(bytes);
  }

  size_t read_head(std::string_view bytes) {
    const auto scan = scanner_.scan(bytes, pool_->limits.max_head_bytes, Syntax::kLenient);
    const bool plausible = std::string_view("HTTP/").starts_with(bytes.substr(0, 5));
    if (scan.status == HeadScanner::Status::kIncomplete && plausible) return 0;
    if (scan.status != HeadScanner::Status::kComplete) return fail(Failure::kMalformed);
    const Http1Response response = parse_response(scan);
    if (response.malformed) return fail(Failure::kMalformed);
    spoilt_ |= response.sloppy;
    if (response.head.status == 101) start_tunnel();
    if (response.head.status >= 200) start_body(response);
    if (response_.done && bytes.size() > scan.head.size()) response_.persistent = false;
    handler_->on_head(response.head, response_.done);
    return scan.head.size();
  }

  void start_body(const Http1Response& response) {
    const Envelope& envelope = response.envelope;
    const bool has_body = status_has_body(response.head.status) && !response_.to_head;
    const Framing framing = envelope.chunked                    ? Framing::kChunked
                            : envelope.length == kUnknownLength ? Framing::kUntilClose
                                                                : Framing::kLength;
    reader_.start(framing, envelope.length);
    response_.has_head = true;
    response_.done = !has_body || envelope.length == 0;
    response_.persistent = response.persistent && (!has_body || framing != Framing::kUntilClose);
  }

  void start_tunnel() {
    response_ = {.begun = true, .has_head = true, .tunnel = true};
    reader_.start(Framing::kUntilClose);
    writer_.start(Framing::kUntilClose);
  }

  size_t read_body(std::string_view bytes) {
    const BodyReader::Piece piece = reader_.read(bytes, pool_->limits);
    if (piece.malformed) return fail(Failure::kMalformed);
    response_.done = piece.end;
    // What follows a response must never be taken for the next one.
    if (piece.end && piece.taken < bytes.size()) response_.persistent = false;
    deliver(piece, *handler_);
    return piece.taken;
  }

  size_t read_limit() override { return handler_ != nullptr ? handler_->read_limit() : SIZE_MAX; }

  net::Shortcut shortcut() override {
    if (handler_ == nullptr || !response_.has_head || response_.done) return {};
    return handler_->shortcut().at_most(reader_.plain_bytes());
  }

  void on_shortcut(size_t count) override {
    reader_.skip(count);
    handler_->on_shortcut(count);
  }

  void on_eof() override {
    if (handler_ == nullptr || !response_.has_head || reader_.framing() != Framing::kUntilClose) {
      return on_failure();
    }
    response_.done = true;
    handler_->on_data({}, true);
  }

  void on_failure() override {
    if (response_.begun) {
      fail(Failure::kReset);
    } else if (connected_ && channel_->may_have_reached(request_position_)) {
      fail(response_.may_be_stale ? Failure::kStale : Failure::kReset);
    } else {
      fail(response_.may_be_stale ? Failure::kUnsent : Failure::kConnect);
    }
  }

  // A machine that has vanished closes nothing, and TCP would send the request again for minutes.
  void on_timer() {
    if (handler_ == nullptr) return close();
    if (response_.has_head) return;
    const uint64_t before = std::exchange(delivered_, channel_->delivered_position());
    if (delivered_ > before || !channel_->resending_in_vain()) {
      if (channel_->delivering() || !writer_.complete())
        timer_.start(pool_->limits.connect_timeout);
      return;
    }
    channel_->abort();
    fail(Failure::kUnresponsive);
  }

  void on_drained() override {
    if (handler_ != nullptr) handler_->on_drained();
  }

  size_t fail(Failure failure) {
    ResponseHandler* const handler = std::exchange(handler_, nullptr);
    close();
    if (handler != nullptr) handler->on_reset(failure, ResetCode::kInternalError);
    return 0;
  }

  bool ready() const override { return connected_; }
  bool congested() const override { return channel_->congested(); }
  size_t buffered() const override { return channel_->output_memory(); }
  net::Time last_taken() const override { return channel_->last_taken(); }
  void pause() override { channel_->pause(); }
  void resume() override { channel_->resume(); }

  void send_head(const RequestHead& head, bool end) override {
    timer_.start(pool_->limits.connect_timeout);
    response_.to_head = head.method == "HEAD";
    net::Buffer& out = channel_->output();
    out.append(head.method, " ", head.target, " HTTP/1.1\r\nHost: ", head.host, "\r\n");
    write_fields(out, head.fields);
    if (head.accepts_trailers) out.append("Connection: TE\r\nTE: trailers\r\n");
    if (!head.upgrade.empty()) out.append("Connection: Upgrade\r\nUpgrade: ", head.upgrade, "\r\n");
    const bool known = head.length != kUnknownLength;
    const uint64_t length = end ? 0 : head.length;
    if (known || (end && usually_has_body(head.method))) write_length(out, length);
    if (!known && !end) out.append(kChunkedField);
    writer_.start(known || end ? Framing::kLength : Framing::kChunked, length);
    out.append("\r\n");
  }

  static bool usually_has_body(std::string_view method) {
    return method == "POST" || method == "PUT" || method == "PATCH";
  }

  void send_data(std::string_view bytes, bool end) override {
    writer_.write(*channel_, bytes, end);
  }
  void send_trailers(FieldSpan fields) override { writer_.write_trailers(*channel_, fields); }

  net::Shortcut direct_output() override { return {channel_.get(), writer_.plain_bytes()}; }
  void sent_directly(size_t count) override { writer_.skip(count); }

  void release(ResetCode /*code*/) override {
    handler_ = nullptr;
    const bool finished = response_.done && writer_.complete();
    if (response_.tunnel) return close_tunnel(finished);
    spoilt_ |= reader_.met_sloppiness();
    if (!finished || !response_.persistent || spoilt_ || channel_->unwritten() > 0 ||
        pool_->closed()) {
      return close();
    }
    channel_->resume();
    pool_->idle_http1.push_back(*this);
    timer_.start(pool_->limits.backend_idle_timeout);
  }

  void close_tunnel(bool finished) {
    net::close_after_writing(loop(), std::move(channel_),
                             finished ? net::Ending::kClose : net::Ending::kAbort,
                             pool_->limits.body_timeout);
    timer_.stop();
    retire();
  }

  void close() {
    Pooled::unlink();
    timer_.stop();
    channel_->close();
    retire();
  }

  std::shared_ptr<Pool> pool_;
  net::ChannelPtr channel_;
  ResponseHandler* handler_ = nullptr;
  net::Timer timer_{loop().timers(), net::Callback::to<&Http1Client::on_timer>(this)};
  HeadScanner scanner_;
  BodyReader reader_{Syntax::kLenient};
  BodyWriter writer_;
  Response response_;
  uint64_t request_position_ = 0;  // In the channel's output.
  uint64_t delivered_ = 0;         // The same, when the timer last looked.
  bool connected_ = false;
  bool spoilt_ = false;  // By a sloppy response, after which the next might be misread.
};

}  // namespace

Pooled& start_http1_client(Pool& pool, net::ChannelPtr channel) {
  return net::spawn<Http1Client>(pool, std::move(channel));
}

}  // namespace minke::http
