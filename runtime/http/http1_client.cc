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
    idle_timer_.stop();
    handler_ = &handler;
    response_ = {.may_be_stale = connected_};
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
    response_.may_be_stale = false;
    return response_.has_head ? read_body(bytes) : read_head(bytes);
  }

  size_t read_head(std::string_view bytes) {
    const auto [status, text] = scanner_.scan(bytes, pool_->limits.max_head_bytes);
    const bool plausible = std::string_view("HTTP/").starts_with(bytes.substr(0, 5));
    if (status == HeadScanner::Status::kIncomplete && plausible) return 0;
    if (status != HeadScanner::Status::kComplete) return fail(Failure::kMalformed);
    const Http1Response response = parse_response(text);
    if (response.malformed) return fail(Failure::kMalformed);
    if (response.head.status == 101) start_tunnel();
    if (response.head.status >= 200) start_body(response);
    if (response_.done && bytes.size() > text.size()) response_.persistent = false;
    handler_->on_head(response.head, response_.done);
    return text.size();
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
    response_ = {.has_head = true, .tunnel = true};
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
    fail(!connected_              ? Failure::kConnect
         : response_.may_be_stale ? Failure::kStale
                                  : Failure::kReset);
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
  net::Time last_taken() const override { return channel_->last_taken(); }
  void pause() override { channel_->pause(); }
  void resume() override { channel_->resume(); }

  void send_head(const RequestHead& head, bool end) override {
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
    if (!finished || !response_.persistent || channel_->unwritten() > 0 || pool_->closed()) {
      return close();
    }
    channel_->resume();
    pool_->idle_http1.push_back(*this);
    idle_timer_.start(pool_->limits.backend_idle_timeout);
  }

  void close_tunnel(bool finished) {
    net::close_after_writing(loop(), std::move(channel_),
                             finished ? net::Ending::kClose : net::Ending::kAbort,
                             pool_->limits.body_timeout);
    retire();
  }

  void close() {
    Pooled::unlink();
    idle_timer_.stop();
    channel_->close();
    retire();
  }

  std::shared_ptr<Pool> pool_;
  net::ChannelPtr channel_;
  ResponseHandler* handler_ = nullptr;
  net::Timer idle_timer_{loop().timers(), net::Callback::to<&Http1Client::close>(this)};
  HeadScanner scanner_;
  BodyReader reader_;
  BodyWriter writer_;
  Response response_;
  bool connected_ = false;
};

}  // namespace

Pooled& start_http1_client(Pool& pool, net::ChannelPtr channel) {
  return net::spawn<Http1Client>(pool, std::move(channel));
}

}  // namespace minke::http
