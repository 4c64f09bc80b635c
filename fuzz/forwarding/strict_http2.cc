#include <nghttp2/nghttp2.h>

#include <algorithm>
#include <memory>

#include "fuzz/forwarding/strict.h"
#include "runtime/base/text.h"

namespace minke::fuzz {
namespace {

uint32_t big_endian(std::string_view bytes) {
  uint32_t number = 0;
  for (const uint8_t byte : bytes) number = number << 8 | byte;
  return number;
}

std::string_view without_padding(std::string_view payload, uint8_t flags) {
  if ((flags & kPadded) == 0 || payload.empty()) return payload;
  const size_t padding = static_cast<uint8_t>(payload.front());
  return payload.substr(1, payload.size() - 1 - padding);
}

class Http2Reader {
 public:
  Http2Reader() {
    nghttp2_hd_inflater* inflater = nullptr;
    nghttp2_hd_inflate_new(&inflater);
    inflater_.reset(inflater);
  }

  void frame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload) {
    if (type == kData)
      return data(stream, without_padding(payload, flags), (flags & kEndStream) != 0);
    if (type == kHeaders) {
      block_ = without_padding(payload, flags);
      if ((flags & kPriority) != 0) block_.erase(0, 5);
      block_ends_stream_ = (flags & kEndStream) != 0;
    }
    if (type == kContinuation) block_ += payload;
    if ((type == kHeaders || type == kContinuation) && (flags & kEndHeaders) != 0) head(stream);
  }

  Reading reading;

 private:
  void expect(bool holds, const char* fault) {
    if (!holds && reading.fault.empty()) reading.fault = fault;
  }

  Message* find(uint32_t stream) {
    const auto found = std::ranges::find(reading.messages, stream, &Message::stream);
    return found == reading.messages.end() ? nullptr : &*found;
  }

  void data(uint32_t stream, std::string_view bytes, bool end) {
    Message* message = find(stream);
    expect(message != nullptr && !message->complete, "a frame outside a message");
    if (message == nullptr || message->complete) return;
    message->body += bytes;
    message->complete = end;
    const auto length = message->content_length();
    const bool may_lack_body = message->status != 0 && message->body.empty();
    expect(!end || !length || *length == message->body.size() || may_lack_body, "a wrong length");
  }

  void head(uint32_t stream) {
    Message message{.stream = stream};
    inflate(message);
    for (const auto& [name, value] : message.fields) check_field(name, value);
    if (find(stream) == nullptr) {
      message.method = message.first(":method");
      message.target = message.first(":path");
      message.host = message.first(message.first(":authority").empty() ? "host" : ":authority");
      message.status = parse_integer<int>(message.first(":status")).value_or(0);
      expect(message.status >= 100 || (is_token(message.method) && is_target(message.target)),
             "a bad head");
      if (message.status / 100 == 1 && message.method.empty()) return;
      reading.messages.push_back(std::move(message));
    }
    data(stream, "", block_ends_stream_);
  }

  void check_field(std::string_view name, std::string_view value) {
    constexpr std::string_view kHopByHop[] = {"connection", "keep-alive", "proxy-connection",
                                              "transfer-encoding", "upgrade"};
    expect(is_token(name.substr(name.starts_with(':') ? 1 : 0)) && name == to_lower(name),
           "a bad field name");
    expect(is_field_text(value) && trim(value) == value, "a bad field value");
    expect(std::ranges::count(kHopByHop, name) == 0 && (name != "te" || value == "trailers"),
           "a field of HTTP/1");
  }

  void inflate(Message& message) {
    const auto text = [](const uint8_t* bytes, size_t size) {
      return std::string(bytes, bytes + size);
    };
    std::string_view rest = block_;
    for (int state = 0; (state & NGHTTP2_HD_INFLATE_FINAL) == 0;) {
      nghttp2_nv field{};
      const ssize_t taken =
          nghttp2_hd_inflate_hd2(inflater_.get(), &field, &state,
                                 reinterpret_cast<const uint8_t*>(rest.data()), rest.size(), 1);
      if (taken < 0) return expect(false, "bad HPACK");
      rest.remove_prefix(taken);
      if ((state & NGHTTP2_HD_INFLATE_EMIT) != 0) {
        message.fields.emplace_back(text(field.name, field.namelen),
                                    text(field.value, field.valuelen));
      }
    }
    nghttp2_hd_inflate_end_headers(inflater_.get());
  }

  std::unique_ptr<nghttp2_hd_inflater, decltype(&nghttp2_hd_inflate_del)> inflater_{
      nullptr, nghttp2_hd_inflate_del};
  std::string block_;
  bool block_ends_stream_ = false;
};

}  // namespace

Reading read_http2(std::string_view bytes) {
  constexpr size_t kFrameHead = 9;
  if (bytes.starts_with(kHttp2Preface)) bytes.remove_prefix(kHttp2Preface.size());
  Http2Reader reader;
  while (bytes.size() >= kFrameHead) {
    const size_t size = big_endian(bytes.substr(0, 3));
    const std::string_view payload = bytes.substr(kFrameHead, size);
    // Data counts as it arrives, but only a whole frame ends anything.
    const uint8_t flags =
        payload.size() == size ? bytes[4] : bytes[4] & ~(kEndStream | kEndHeaders);
    std::string padded(payload);
    if (bytes[3] == kData && (flags & kPadded) != 0)
      padded.resize(std::min(size, payload.size() + 256));
    reader.frame(bytes[3], flags, big_endian(bytes.substr(5, 4)) & INT32_MAX, padded);
    bytes.remove_prefix(kFrameHead + payload.size());
  }
  return std::move(reader.reading);
}

}  // namespace minke::fuzz
