// What HTTP/2 connections from clients and to backends share, on nghttp2.
//
// Back-pressure is flow control: data is handed on as it arrives, and a paused stream stops
// opening its window. Windows start small, and the handler widens them as its budget allows.
//
// A backend connection serves many clients, so its window always reopens. A client connection's
// stays shut for the bytes of paused streams, which bounds what its uploads can pin.
#pragma once

#include <nghttp2/nghttp2.h>

#include <memory>
#include <vector>

#include "runtime/http/packed_fields.h"
#include "runtime/http/stream.h"

namespace minke::http {

class Http2Session;

// The fields of one HEADERS frame, as nghttp2 takes them. A thread has one at a time.
class HeaderList {
 public:
  HeaderList();
  void add(std::string_view name, std::string_view value);
  void add(FieldSpan fields);
  void add_number(std::string_view name, uint64_t number);  // At most twice.

  const nghttp2_nv* data() const { return items_.data(); }
  size_t size() const { return items_.size(); }

 private:
  std::vector<nghttp2_nv>& items_;
  char digits_[40];
  char* next_digit_ = digits_;
};

// Its session owns it, and destroys it when nghttp2 closes it.
class Http2Stream : public virtual Stream, public net::Link<Http2Stream>, public net::Recycled {
 public:
  Http2Stream(Http2Session& session, int32_t id);
  virtual ~Http2Stream();

  void send_data(std::string_view bytes, bool end) final;
  void send_trailers(FieldSpan fields) final;
  bool congested() const final { return outbox_.size() >= net::Channel::kCongestedBytes; }
  size_t buffered() const final { return outbox_.capacity(); }
  net::Time last_taken() const final;
  bool has_handler() const { return handler_ != nullptr; }
  void pause() final { paused_ = true; }
  void resume() final;
  void widen_window(uint32_t bytes) final;

  // Tells the handler, if it has one, and destroys the stream.
  void destroy(Failure failure, ResetCode code);

 protected:
  friend class Http2Session;

  // `fields` starts with the pseudo-fields. None are given if they were past the limits.
  virtual void on_head(Fields& fields, bool end) = 0;
  virtual Failure failure_for(uint32_t code) const = 0;
  virtual void on_end_sent() {}
  virtual void on_outbox_change() {}

  void attach(StreamHandler& handler);
  void detach();
  // Null if there is no body.
  const nghttp2_data_provider* start_body(bool end);
  void reset(uint32_t code);
  void reset_after_outbox(uint32_t code);
  void drop_outbox();

  Http2Session& session_;
  StreamHandler* handler_ = nullptr;
  int32_t id_;
  bool has_head_ = false;  // The next HEADERS are trailers.
  bool head_sent_ = false;
  bool end_queued_ = false;
  bool end_sent_ = false;
  bool end_received_ = false;
  bool was_reset_ = false;  // By us.

 private:
  void on_chunk(std::string_view bytes);
  void release_connection_window();
  void on_fields(Fields& fields, bool oversized, bool end);
  ssize_t next_frame_size(size_t most, uint32_t& flags);
  void write_frame(net::Buffer& out, size_t size);
  void on_frame_sent(bool end);
  void end_without_data();
  void submit_trailers(FieldSpan fields);

  net::Buffer outbox_;
  PackedFields trailers_;  // While they wait for what goes before them.
  net::Time data_sent_at_;
  size_t unacknowledged_ = 0;
  uint32_t pending_reset_ = NGHTTP2_NO_ERROR;
  uint32_t pending_widening_ = 0;  // Until nghttp2 has opened the stream.
  uint32_t framed_ = 0;  // Bytes of the outbox that nghttp2 has put in a frame, and not yet taken.
  bool ends_with_trailers_ = false;
  bool paused_ = false;
  bool deferred_ = false;
};

class Http2Session : public net::Resident, protected net::ChannelHandler {
 public:
  ~Http2Session() override;

  nghttp2_session* handle() const { return handle_.get(); }
  void send_soon() { loop().defer(send_task_); }

 protected:
  enum class Role : uint8_t { kServer, kClient };

  Http2Session(net::Loop& loop, const GatewayLimits& limits, net::ChannelPtr channel, Role role);

  // The peer starts a stream.
  virtual Http2Stream* accept_stream(int32_t /*id*/) { return nullptr; }
  virtual void on_control_frame(const nghttp2_frame& frame) = 0;
  virtual void on_message_frame() {}  // HEADERS or DATA.
  // nghttp2 has reset a stream for the peer's fault.
  virtual void on_provoked_reset() {}
  // A head began or ended, or a stream got or lost its handler, or one with none made progress.
  virtual void on_activity() = 0;
  // Must destroy every stream.
  virtual void on_closed() = 0;

  size_t on_bytes(std::string_view bytes) override;
  void on_eof() override;
  void on_failure() override { finish(); }
  void on_drained() override;

  // Says GOAWAY, and closes. Not from within nghttp2's callbacks.
  void terminate(uint32_t code);
  void finish();
  void delete_streams();

  bool reading_head() const { return head_stream_ != 0; }

  const GatewayLimits& limits_;
  net::ChannelPtr channel_;
  net::List<Http2Stream> streams_;
  size_t stream_count_ = 0;
  size_t handled_streams_ = 0;

 private:
  friend class Http2Stream;
  struct Callbacks;
  struct HandleDeleter {
    void operator()(nghttp2_session* session) const { nghttp2_session_del(session); }
  };

  Http2Stream* stream(int32_t id) const;
  void send();
  void reopen_window();
  void begin_fields(const nghttp2_frame& frame);
  bool add_field(std::string_view name, std::string_view value);
  void on_frame(const nghttp2_frame& frame);
  void on_frame_sent(const nghttp2_frame& frame);

  std::unique_ptr<nghttp2_session, HandleDeleter> handle_;
  net::Task send_task_{net::Callback::to<&Http2Session::send>(this)};
  PackedFields incoming_;
  size_t incoming_bytes_ = 0;  // Also of the fields that were past the limit, and not kept.
  size_t withheld_ = 0;        // From the connection's window, by paused streams.
  net::Time data_sent_at_;
  int32_t head_stream_ = 0;  // Whose fields are being read.
  Role role_;
  bool peer_ended_ = false;
};

}  // namespace minke::http
