#include "runtime/http/http2_session.h"

#include <string>

#include "runtime/base/text.h"
#include "runtime/http/envelope.h"
#include "runtime/net/closer.h"

namespace minke::http {
namespace {

// A backend is near, so a small first window costs it little. A stalled client can fill a hundred.
constexpr uint32_t kBackendStreamWindow = 4 << 10;
constexpr int32_t kBackendConnectionWindow = 16 << 20;
constexpr uint32_t kClientStreamWindow = NGHTTP2_INITIAL_WINDOW_SIZE;
constexpr int32_t kClientConnectionWindow = 768 << 10;
constexpr size_t kFrameBytes = 16 << 10;

std::string_view as_text(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

auto make_options(const GatewayLimits& limits, bool to_backend) {
  nghttp2_option* options = nullptr;
  nghttp2_option_new(&options);
  nghttp2_option_set_no_auto_window_update(options, 1);
  nghttp2_option_set_no_closed_streams(options, 1);
  nghttp2_option_set_max_continuations(options, 4 + limits.max_head_bytes / kFrameBytes);
  nghttp2_option_set_stream_reset_rate_limit(options, limits.reset_burst, limits.reset_rate);
  nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(options, to_backend ? 1 : 0);
  // What we send was within the limits when it came.
  nghttp2_option_set_max_send_header_block_length(options, 8 * limits.max_head_bytes);
  return std::unique_ptr<nghttp2_option, decltype(&nghttp2_option_del)>(options,
                                                                        nghttp2_option_del);
}

// HTTP/2 forbids blanks around a value, but backends send them. In grpc-message they are part of
// the text, which has a way to escape them. The result lasts until this thread next calls this.
std::string_view without_outer_blanks(std::string_view name, std::string_view value) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  if (value.empty() || !(is_blank(value.front()) || is_blank(value.back()))) return value;
  if (name != "grpc-message") return trim(value);
  thread_local std::string escaped;
  escaped.clear();
  for (size_t i = 0; i < value.size(); ++i) {
    const bool outer = (i == 0 || i == value.size() - 1) && is_blank(value[i]);
    escaped += !outer ? value.substr(i, 1) : value[i] == ' ' ? "%20" : "%09";
  }
  return escaped;
}

}  // namespace

struct Http2Session::Callbacks {
  static Http2Session& self(void* pointer) { return *static_cast<Http2Session*>(pointer); }

  static ssize_t send(nghttp2_session*, const uint8_t* bytes, size_t size, int, void* session) {
    net::Channel& channel = *self(session).channel_;
    if (channel.congested()) return NGHTTP2_ERR_WOULDBLOCK;
    channel.output().append(as_text(bytes, size));
    return size;
  }

  static int send_data(nghttp2_session*, nghttp2_frame*, const uint8_t* frame_head, size_t size,
                       nghttp2_data_source* source, void* session) {
    constexpr size_t kFrameHeadBytes = 9;
    net::Channel& channel = *self(session).channel_;
    if (channel.congested()) return NGHTTP2_ERR_WOULDBLOCK;
    channel.output().append(as_text(frame_head, kFrameHeadBytes));
    static_cast<Http2Stream*>(source->ptr)->write_frame(channel.output(), size);
    return 0;
  }

  static int begin_headers(nghttp2_session*, const nghttp2_frame* frame, void* session) {
    self(session).begin_fields(*frame);
    return 0;
  }

  static int header(nghttp2_session*, const nghttp2_frame*, const uint8_t* name, size_t name_size,
                    const uint8_t* value, size_t value_size, uint8_t, void* session) {
    const bool go_on =
        self(session).add_field(as_text(name, name_size), as_text(value, value_size));
    return go_on ? 0 : NGHTTP2_ERR_CALLBACK_FAILURE;
  }

  // A head that nghttp2 refuses has no other end.
  static int invalid_frame(nghttp2_session*, const nghttp2_frame*, int, void* session) {
    self(session).head_stream_ = 0;
    self(session).on_activity();
    return 0;
  }

  static int frame_received(nghttp2_session*, const nghttp2_frame* frame, void* session) {
    self(session).on_frame(*frame);
    return 0;
  }

  static int frame_sent(nghttp2_session*, const nghttp2_frame* frame, void* session) {
    self(session).on_frame_sent(*frame);
    return 0;
  }

  static int data_chunk(nghttp2_session* handle, uint8_t, int32_t id, const uint8_t* bytes,
                        size_t size, void* session) {
    Http2Stream* const stream = self(session).stream(id);
    if (stream == nullptr || self(session).role_ == Role::kClient) {
      nghttp2_session_consume_connection(handle, size);
    } else {
      self(session).withheld_ += size;
    }
    if (stream != nullptr) stream->on_chunk(as_text(bytes, size));
    return 0;
  }

  static int stream_closed(nghttp2_session*, int32_t id, uint32_t code, void* session) {
    // nghttp2 skips the rest of a closed stream's fields, and never reports their end.
    if (self(session).head_stream_ == id) self(session).head_stream_ = 0;
    Http2Stream* const stream = self(session).stream(id);
    if (stream == nullptr) return 0;
    // Passed on, these two would say that a cut-off message was whole, or was never acted on.
    const bool misleading = code == NGHTTP2_NO_ERROR || code == NGHTTP2_REFUSED_STREAM;
    stream->destroy(stream->failure_for(code),
                    misleading ? ResetCode::kInternalError : ResetCode{code});
    return 0;
  }

  static auto make() {
    nghttp2_session_callbacks* all = nullptr;
    nghttp2_session_callbacks_new(&all);
    nghttp2_session_callbacks_set_send_callback(all, send);
    nghttp2_session_callbacks_set_send_data_callback(all, send_data);
    nghttp2_session_callbacks_set_on_begin_headers_callback(all, begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(all, header);
    nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(all, invalid_frame);
    nghttp2_session_callbacks_set_on_frame_recv_callback(all, frame_received);
    nghttp2_session_callbacks_set_on_frame_send_callback(all, frame_sent);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(all, data_chunk);
    nghttp2_session_callbacks_set_on_stream_close_callback(all, stream_closed);
    using Owner =
        std::unique_ptr<nghttp2_session_callbacks, decltype(&nghttp2_session_callbacks_del)>;
    return Owner(all, nghttp2_session_callbacks_del);
  }
};

Http2Session::Http2Session(net::Loop& loop, const GatewayLimits& limits, net::ChannelPtr channel,
                           Role role)
    : Resident(loop), limits_(limits), channel_(std::move(channel)), role_(role) {
  const bool server = role == Role::kServer;
  nghttp2_session* session = nullptr;
  (server ? nghttp2_session_server_new2 : nghttp2_session_client_new2)(
      &session, Callbacks::make().get(), this, make_options(limits, !server).get());
  handle_.reset(session);
  const nghttp2_settings_entry settings[] = {
      {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, server ? kClientStreamWindow : kBackendStreamWindow},
      {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, static_cast<uint32_t>(limits.max_head_bytes)},
      server ? nghttp2_settings_entry{NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, limits.max_streams}
             : nghttp2_settings_entry{NGHTTP2_SETTINGS_ENABLE_PUSH, 0}};
  nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, settings, std::size(settings));
  nghttp2_session_set_local_window_size(
      session, NGHTTP2_FLAG_NONE, 0, server ? kClientConnectionWindow : kBackendConnectionWindow);
  channel_->set_handler(*this);
  send_soon();
}

Http2Session::~Http2Session() { delete_streams(); }

void Http2Session::delete_streams() {
  while (Http2Stream* left = streams_.pop_front()) delete left;
}

Http2Stream* Http2Session::stream(int32_t id) const {
  return static_cast<Http2Stream*>(nghttp2_session_get_stream_user_data(handle(), id));
}

size_t Http2Session::on_bytes(std::string_view bytes) {
  // A piece at a time, so that a peer which never reads cannot queue up many answers.
  bytes = bytes.substr(0, 2 * kFrameBytes);
  const auto* const octets = reinterpret_cast<const uint8_t*>(bytes.data());
  const ssize_t result = nghttp2_session_mem_recv(handle(), octets, bytes.size());
  if (result < 0) {
    terminate(result == NGHTTP2_ERR_BAD_CLIENT_MAGIC ? NGHTTP2_PROTOCOL_ERROR
                                                     : NGHTTP2_ENHANCE_YOUR_CALM);
    return 0;
  }
  send_soon();
  // A backend can ask only for acknowledgements, which nghttp2 limits. A pause would hide its end.
  const size_t queued = nghttp2_session_get_outbound_queue_size(handle());
  if (role_ == Role::kServer && queued > 100 + 4 * size_t{limits_.max_streams}) {
    send();
    if (!retired() && channel_->congested()) channel_->pause();
  }
  return bytes.size();
}

void Http2Session::on_eof() {
  peer_ended_ = true;
  finish();
}

void Http2Session::on_drained() {
  channel_->resume();
  if (nghttp2_session_want_write(handle()) != 0) send_soon();
}

// nghttp2 waits until half of the whole window is free. With more than half withheld, that would
// stop the streams that are not paused.
void Http2Session::reopen_window() {
  const auto withheld = static_cast<int32_t>(withheld_);
  const int32_t free = nghttp2_session_get_effective_recv_data_length(handle()) - withheld;
  if (free > 0 && free >= (kClientConnectionWindow - withheld) / 2) {
    nghttp2_submit_window_update(handle(), NGHTTP2_FLAG_NONE, 0, free);
  }
}

void Http2Session::send() {
  if (retired()) return;
  if (withheld_ > 0) reopen_window();
  const bool failed = nghttp2_session_send(handle()) != 0;
  if (failed ||
      (nghttp2_session_want_read(handle()) == 0 && nghttp2_session_want_write(handle()) == 0)) {
    finish();
  }
}

void Http2Session::terminate(uint32_t code) {
  nghttp2_session_terminate_session(handle(), code);
  nghttp2_session_send(handle());
  finish();
}

void Http2Session::finish() {
  if (retired()) return;
  retire();
  if (!channel_->closed()) {
    const bool linger = role_ == Role::kServer && !peer_ended_;
    net::close_after_writing(loop(), std::move(channel_),
                             linger ? net::Ending::kLinger : net::Ending::kClose,
                             limits_.body_timeout);
  }
  on_closed();
}

void Http2Session::begin_fields(const nghttp2_frame& frame) {
  incoming_ = {};
  incoming_bytes_ = 0;
  head_stream_ = frame.hd.stream_id;
  if (frame.hd.type == NGHTTP2_HEADERS && frame.headers.cat == NGHTTP2_HCAT_REQUEST) {
    nghttp2_session_set_stream_user_data(handle(), frame.hd.stream_id,
                                         accept_stream(frame.hd.stream_id));
  }
  on_activity();
}

// nghttp2 enforces no limit on a head once it is decompressed, and one byte can stand for 4 KiB. A
// head that is too large must still be read to its end, unless the connection ends with it.
bool Http2Session::add_field(std::string_view name, std::string_view value) {
  constexpr size_t kLineOverhead = 4;  // As in HTTP/1.
  constexpr size_t kToleratedMultiple = 4;
  if (role_ == Role::kClient) value = without_outer_blanks(name, value);
  incoming_bytes_ += name.size() + value.size() + kLineOverhead;
  if (incoming_bytes_ <= limits_.max_head_bytes) incoming_.add(name, value);
  return incoming_bytes_ <= kToleratedMultiple * limits_.max_head_bytes;
}

void Http2Session::on_frame(const nghttp2_frame& frame) {
  const bool is_head = frame.hd.type == NGHTTP2_HEADERS;
  if (!is_head && frame.hd.type != NGHTTP2_DATA) return on_control_frame(frame);
  on_message_frame();
  const bool end = (frame.hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
  Http2Stream* const target = stream(frame.hd.stream_id);
  if (is_head) {
    head_stream_ = 0;
    const PackedFields packed = std::exchange(incoming_, {});
    const bool oversized = incoming_bytes_ > limits_.max_head_bytes;
    if (target != nullptr) target->on_fields(packed.unpack(scratch_fields()), oversized, end);
    on_activity();
  } else if (end && target != nullptr) {
    target->end_received_ = true;
    if (target->handler_ != nullptr) target->handler_->on_data({}, true);
  }
}

void Http2Session::on_frame_sent(const nghttp2_frame& frame) {
  Http2Stream* const target = stream(frame.hd.stream_id);
  if (frame.hd.type == NGHTTP2_RST_STREAM && (target == nullptr || !target->was_reset_)) {
    on_provoked_reset();
  }
  const bool carries_message = frame.hd.type == NGHTTP2_HEADERS || frame.hd.type == NGHTTP2_DATA;
  if (carries_message && target != nullptr) {
    target->on_frame_sent((frame.hd.flags & NGHTTP2_FLAG_END_STREAM) != 0);
  }
}

}  // namespace minke::http
