#include <charconv>

#include "runtime/http/envelope.h"
#include "runtime/http/http2_session.h"

namespace minke::http {
namespace {

std::vector<nghttp2_nv>& header_items() {
  thread_local std::vector<nghttp2_nv> items;
  items.clear();
  return items;
}

uint8_t* as_octets(std::string_view text) {
  return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
}

}  // namespace

HeaderList::HeaderList() : items_(header_items()) {}

// nghttp2 copies them, and puts names in lower case.
void HeaderList::add(std::string_view name, std::string_view value) {
  items_.push_back({as_octets(name), as_octets(value), name.size(), value.size()});
}

void HeaderList::add(FieldSpan fields) {
  for (const HeaderField& field : fields) add(field.name, field.value);
}

void HeaderList::add_number(std::string_view name, uint64_t number) {
  char* const start = next_digit_;
  next_digit_ = std::to_chars(start, std::end(digits_), number).ptr;
  add(name, {start, next_digit_});
}

Http2Stream::Http2Stream(Http2Session& session, int32_t id) : session_(session), id_(id) {
  session.streams_.push_back(*this);
  ++session.stream_count_;
}

Http2Stream::~Http2Stream() { --session_.stream_count_; }

void Http2Stream::destroy(Failure failure, ResetCode code) {
  StreamHandler* const handler = handler_;
  detach();
  release_connection_window();
  delete this;
  if (handler != nullptr) handler->on_reset(failure, code);
}

void Http2Stream::attach(StreamHandler& handler) {
  handler_ = &handler;
  ++session_.handled_streams_;
  session_.on_activity();
}

void Http2Stream::detach() {
  if (std::exchange(handler_, nullptr) != nullptr) --session_.handled_streams_;
  session_.on_activity();
}

void Http2Stream::on_fields(Fields& fields, bool oversized, bool end) {
  end_received_ = end;
  if (oversized) fields.clear();
  if (!has_head_) return on_head(fields, end);
  if (oversized) return reset(NGHTTP2_PROTOCOL_ERROR);
  clean_trailers(fields);
  if (handler_ != nullptr) handler_->on_trailers(fields);
}

void Http2Stream::on_chunk(std::string_view bytes) {
  unacknowledged_ += bytes.size();
  if (handler_ != nullptr && has_head_) handler_->on_data(bytes, false);
  if (!paused_ || handler_ == nullptr) resume();
}

void Http2Stream::resume() {
  paused_ = false;
  if (unacknowledged_ == 0) return;
  release_connection_window();
  nghttp2_session_consume_stream(session_.handle(), id_, std::exchange(unacknowledged_, 0));
  session_.send_soon();
}

void Http2Stream::release_connection_window() {
  if (unacknowledged_ == 0 || session_.role_ == Http2Session::Role::kClient) return;
  session_.withheld_ -= unacknowledged_;
  nghttp2_session_consume_connection(session_.handle(), unacknowledged_);
  session_.send_soon();
}

void Http2Stream::widen_window(uint32_t bytes) {
  pending_widening_ += bytes;
  const int32_t window =
      nghttp2_session_get_stream_effective_local_window_size(session_.handle(), id_);
  if (window < 0) return;
  nghttp2_session_set_local_window_size(
      session_.handle(), NGHTTP2_FLAG_NONE, id_,
      window + static_cast<int32_t>(std::exchange(pending_widening_, 0)));
  session_.send_soon();
}

const nghttp2_data_provider* Http2Stream::start_body(bool end) {
  thread_local nghttp2_data_provider provider;
  provider.source.ptr = this;
  provider.read_callback = [](nghttp2_session*, int32_t, uint8_t*, size_t most, uint32_t* flags,
                              nghttp2_data_source* source, void*) {
    return static_cast<Http2Stream*>(source->ptr)->next_frame_size(most, *flags);
  };
  end_queued_ = end;
  session_.send_soon();
  return end ? nullptr : &provider;
}

void Http2Stream::send_data(std::string_view bytes, bool end) {
  if (end_queued_) return;
  if (!bytes.empty()) {
    outbox_.append(bytes);
    on_outbox_change();
  }
  end_queued_ = end;
  if (std::exchange(deferred_, false)) nghttp2_session_resume_data(session_.handle(), id_);
  session_.send_soon();
}

void Http2Stream::send_trailers(FieldSpan fields) {
  if (end_queued_ || fields.empty()) return send_data({}, true);
  end_queued_ = ends_with_trailers_ = true;
  head_sent_&& outbox_.empty() ? submit_trailers(fields) : trailers_.add(fields);
}

void Http2Stream::submit_trailers(FieldSpan fields) {
  HeaderList list;
  list.add(fields);
  nghttp2_submit_trailer(session_.handle(), id_, list.data(), list.size());
  session_.send_soon();
}

void Http2Stream::on_frame_sent(bool end) {
  head_sent_ = true;
  if (pending_widening_ > 0) widen_window(0);
  end_sent_ = end;
  end ? on_end_sent() : end_without_data();
}

// nghttp2 asks for the next frame only while the window is open, and these two need no window.
void Http2Stream::end_without_data() {
  if (!head_sent_ || !outbox_.empty()) return;
  if (pending_reset_ != NGHTTP2_NO_ERROR) return reset(pending_reset_);
  if (trailers_.count() > 0) submit_trailers(std::exchange(trailers_, {}).unpack(scratch_fields()));
}

ssize_t Http2Stream::next_frame_size(size_t most, uint32_t& flags) {
  const bool ends_with_data = end_queued_ && !ends_with_trailers_;
  if (outbox_.empty() && !ends_with_data) {
    deferred_ = true;
    return NGHTTP2_ERR_DEFERRED;
  }
  flags |= NGHTTP2_DATA_FLAG_NO_COPY;
  if (ends_with_data && outbox_.size() <= most) flags |= NGHTTP2_DATA_FLAG_EOF;
  framed_ = std::min(most, outbox_.size());
  return framed_;
}

void Http2Stream::write_frame(net::Buffer& out, size_t size) {
  out.append(outbox_.view().substr(0, size));
  outbox_.consume(size);
  framed_ = 0;
  on_outbox_change();
  data_sent_at_ = session_.data_sent_at_ = session_.loop().now();
  if (handler_ == nullptr) return session_.on_activity();
  if (outbox_.empty()) handler_->on_drained();
}

net::Time Http2Stream::last_taken() const {
  const bool awaits_its_turn =
      !outbox_.empty() && nghttp2_session_get_stream_remote_window_size(session_.handle(), id_) > 0;
  if (!awaits_its_turn) return data_sent_at_;
  // Once the channel has been congested, no frame follows until all of it is written.
  const net::Channel& channel = *session_.channel_;
  return channel.unwritten() > 0 ? channel.last_taken() : session_.data_sent_at_;
}

void Http2Stream::reset(uint32_t code) {
  if (std::exchange(was_reset_, true)) return;
  nghttp2_submit_rst_stream(session_.handle(), NGHTTP2_FLAG_NONE, id_, code);
  session_.send_soon();
}

// A frame that nghttp2 has begun must still get its bytes.
void Http2Stream::drop_outbox() {
  net::Buffer kept;
  if (framed_ > 0) kept.append(outbox_.view().substr(0, framed_));
  outbox_ = std::move(kept);
  on_outbox_change();
}

void Http2Stream::reset_after_outbox(uint32_t code) {
  pending_reset_ = code;
  end_without_data();
}

}  // namespace minke::http
