// OTLP's binary encoding. The field numbers are those of opentelemetry-proto's trace.proto,
// common.proto, resource.proto and trace_service.proto, which are stable.
#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "runtime/base/text.h"
#include "runtime/base/version.h"
#include "runtime/observe/output/quote.h"
#include "runtime/observe/trace/encodings.h"

namespace minke::observe {
namespace {

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

constexpr size_t kLongestVarint = 10;

char* put_varint(char* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

// Field numbers are below 16, so a tag is one byte.
class ProtobufWriter {
 public:
  explicit ProtobufWriter(net::Buffer& out) : out_(out) {}

  void varint(int field, uint64_t value) { tag_and_varint(field, kVarint, value); }

  void fixed64(int field, uint64_t value) {
    const char tag = static_cast<char>(field << 3 | kFixed64);
    out_.append(std::string_view(&tag, 1), bytes_of(value));
  }

  // A receiver refuses the whole batch for one string that is not UTF-8.
  void text(int field, std::string_view value) {
    is_plain(value) ? bytes(field, value) : bytes(field, printable(value));
  }

  void id(int field, std::initializer_list<uint64_t> words) {
    tag_and_varint(field, kSized, words.size() * sizeof(uint64_t));
    for (const uint64_t word : words) out_.append(bytes_of(std::byteswap(word)));
  }

  // A message, which `write` appends. Most sizes fit the one byte that is kept for them.
  template <typename Write>
  void sized(int field, Write write) {
    tag_and_varint(field, kSized, 0);
    const size_t start = out_.size();
    write();
    const size_t size = out_.size() - start;
    const size_t more = (std::bit_width(size | 1) - 1) / 7;
    char* const message = out_.reserve(more) - size;
    if (more > 0) std::memmove(message + more, message, size);
    put_varint(message - 1, size);
    out_.commit(more);
  }

  // A KeyValue with a short, plain text, as nearly all are. It gives the same bytes as the calls
  // above would, in one step. False for any other.
  bool short_attribute(int field, std::string_view plain_key, std::string_view text) {
    const size_t size = plain_key.size() + text.size() + 6;
    if (size >= 0x80 || !is_plain(text)) return false;
    const auto head = [](int number, size_t bytes) {
      return std::array{static_cast<char>(number << 3 | kSized), static_cast<char>(bytes)};
    };
    out_.append(head(field, size), head(/*key*/ 1, plain_key.size()), plain_key,
                head(/*value*/ 2, text.size() + 2), head(/*string_value*/ 1, text.size()), text);
    return true;
  }

 private:
  static_assert(std::endian::native == std::endian::little);
  static std::string_view bytes_of(const uint64_t& word) {
    return {reinterpret_cast<const char*>(&word), sizeof word};
  }

  void tag_and_varint(int field, WireType type, uint64_t value) {
    char* const start = out_.reserve(1 + kLongestVarint);
    *start = static_cast<char>(field << 3 | type);
    out_.commit(put_varint(start + 1, value) - start);
  }

  void bytes(int field, std::string_view value) {
    tag_and_varint(field, kSized, value.size());
    out_.append(value);
  }

  net::Buffer& out_;
};

void write_key_value(ProtobufWriter& out, const Attribute& attribute) {
  out.text(/*key*/ 1, attribute.key);
  out.sized(/*value*/ 2, [&] {
    if (const auto* text = std::get_if<std::string_view>(&attribute.value))
      return out.text(/*string_value*/ 1, *text);
    out.varint(/*int_value*/ 3, std::get<uint64_t>(attribute.value));
  });
}

void write_span_message(ProtobufWriter& out, const Span& span) {
  out.id(/*trace_id*/ 1, {span.trace_id.high, span.trace_id.low});
  out.id(/*span_id*/ 2, {span.id});
  if (!span.trace_state.empty()) out.text(/*trace_state*/ 3, span.trace_state);
  if (span.parent_id != 0) out.id(/*parent_span_id*/ 4, {span.parent_id});
  out.text(/*name*/ 5, span.name);
  out.varint(/*kind*/ 6, span.kind);
  out.fixed64(/*start_time_unix_nano*/ 7, span.start_ns);
  out.fixed64(/*end_time_unix_nano*/ 8, span.end_ns);
  for (const Attribute& attribute : span.attributes) {
    const auto* text = std::get_if<std::string_view>(&attribute.value);
    if (text == nullptr || !out.short_attribute(/*attributes*/ 9, attribute.key, *text))
      out.sized(/*attributes*/ 9, [&] { write_key_value(out, attribute); });
  }
  if (!span.error.empty())
    out.sized(/*status*/ 15, [&] { out.varint(/*code*/ 3, kOtlpStatusError); });
}

void write_scope_message(ProtobufWriter& out, const Spans& spans) {
  out.sized(/*scope*/ 1, [&] {
    out.text(/*name*/ 1, kScopeName);
    out.text(/*version*/ 2, version());
  });
  spans([&](const Span& span) { out.sized(/*spans*/ 2, [&] { write_span_message(out, span); }); });
}

std::optional<uint64_t> pop_varint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

// What follows the tag of a field, without its size if it has one. Empty if there is no such field.
std::string_view find_field(std::string_view message, int field, WireType type) {
  while (const auto tag = pop_varint(message)) {
    const uint64_t found = *tag & 7;
    std::optional<uint64_t> size = found == kSized     ? pop_varint(message)
                                   : found == kFixed64 ? 8
                                                       : 4;
    if (std::string_view rest = message; found == kVarint && pop_varint(rest))
      size = message.size() - rest.size();
    if (!size || *size > message.size()) break;
    if (*tag >> 3 == static_cast<uint64_t>(field) && found == type) return message.substr(0, *size);
    message.remove_prefix(*size);
  }
  return {};
}

}  // namespace

net::Buffer encode_otlp_protobuf(const Resource& resource, const Spans& spans) {
  net::Buffer body;
  ProtobufWriter out(body);
  out.sized(/*resource_spans*/ 1, [&] {
    out.sized(/*resource*/ 1, [&] {
      for (const auto& pair : resource) {
        out.sized(/*attributes*/ 1, [&] { write_key_value(out, {pair.first, pair.second}); });
      }
    });
    out.sized(/*scope_spans*/ 2, [&] { write_scope_message(out, spans); });
  });
  return body;
}

uint64_t rejected_in_otlp_protobuf(std::string_view answer) {
  const std::string_view partial = find_field(answer, /*partial_success*/ 1, kSized);
  std::string_view count = find_field(partial, /*rejected_spans*/ 1, kVarint);
  return pop_varint(count).value_or(0);
}

}  // namespace minke::observe
