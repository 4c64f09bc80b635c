#include "runtime/http/envelope.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <utility>

#include "runtime/base/text.h"

namespace minke::http {
namespace {

class EnvelopeReader {
 public:
  // True if the field goes on to the next hop.
  bool read(const HeaderField& field) {
    switch (field.known) {
      case Known::kHost:
        envelope_.malformed |= std::exchange(envelope_.has_host, true);
        envelope_.host = field.value;
        return false;
      case Known::kContentLength:
        read_length(field.value);
        return false;
      case Known::kTransferEncoding:
        read_codings(field.value);
        return false;
      case Known::kConnection:
        read_options(field.value);
        return false;
      case Known::kUpgrade:
        upgrade_ = field.value;
        return false;
      case Known::kTe:
        envelope_.accepts_trailers |= list_contains(field.value, "trailers");
        return false;
      case Known::kTrailer:
        envelope_.announces_trailers = true;
        return true;
      default:
        return field.known != Known::kHopByHop;
    }
  }

  Envelope finish(Fields& fields) {
    envelope_.malformed |= coded_ && (!envelope_.chunked || envelope_.length != kUnknownLength);
    if (names_upgrade_) envelope_.upgrade = upgrade_;
    if (!named_.empty()) {
      std::erase_if(fields, [&](const HeaderField& field) {
        return std::ranges::any_of(
            named_, [&](std::string_view name) { return equals_ignoring_case(name, field.name); });
      });
    }
    return envelope_;
  }

 private:
  void read_length(std::string_view value) {
    const auto length = parse_integer<uint64_t>(value);
    envelope_.malformed |= !length || *length > INT64_MAX || envelope_.length != kUnknownLength;
    envelope_.length = length.value_or(0);
  }

  void read_codings(std::string_view list) {
    coded_ = true;
    envelope_.malformed |= list.empty() || list.ends_with(',');
    while (!list.empty()) {
      const std::string_view coding = pop_item(list);
      envelope_.malformed |= envelope_.chunked || coding.empty();
      envelope_.chunked = equals_ignoring_case(coding, "chunked");
      envelope_.other_coding |= !envelope_.chunked;
    }
  }

  void read_options(std::string_view list) {
    constexpr size_t kMostNamed = 64;  // Each is compared with every field.
    while (!list.empty()) {
      const std::string_view option = pop_item(list);
      if (equals_ignoring_case(option, "keep-alive")) {
        envelope_.keep_alive = true;
      } else if (equals_ignoring_case(option, "close")) {
        envelope_.close = true;
      } else if (equals_ignoring_case(option, "upgrade")) {
        names_upgrade_ = true;
      } else if (named_.size() < kMostNamed) {
        named_.push_back(option);
      } else {
        envelope_.malformed = true;
      }
    }
  }

  Envelope envelope_;
  std::vector<std::string_view> named_;
  std::string_view upgrade_;
  bool names_upgrade_ = false;
  bool coded_ = false;
};

using ByteSet = std::array<bool, 256>;

constexpr ByteSet alphanumerics_and(std::string_view others) {
  ByteSet set{};
  for (size_t i = 0; i < 128; ++i) set[i] = is_alnum(static_cast<char>(i));
  for (const char c : others) set[c] = true;
  return set;
}

bool made_of(std::string_view text, const ByteSet& set) {
  return !text.empty() && std::ranges::all_of(text, [&](uint8_t byte) { return set[byte]; });
}

bool is_valid_host(std::string_view host) {
  static constexpr ByteSet kName = alphanumerics_and("-._~");
  static constexpr ByteSet kIpv6 = alphanumerics_and(":.");
  if (const size_t colon = host.rfind(':'); colon != host.npos && !host.ends_with(']')) {
    if (!std::ranges::all_of(host.substr(colon + 1), is_digit)) return false;
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) {
    return made_of(host.substr(1, host.size() - 2), kIpv6);
  }
  return made_of(host, kName);
}

// Raw bytes above ASCII are not allowed, but real clients send them.
bool is_valid_target(const RequestHead& head) {
  if (head.target == "*") return head.method == "OPTIONS";
  return head.target.starts_with('/') && std::ranges::none_of(head.target, [](uint8_t byte) {
           return byte <= ' ' || byte == 0x7f || byte == '#';
         });
}

}  // namespace

Envelope open_envelope(Fields& fields) {
  EnvelopeReader reader;
  std::erase_if(fields, [&](const HeaderField& field) { return !reader.read(field); });
  return reader.finish(fields);
}

void clean_trailers(Fields& fields) {
  std::erase_if(fields, [](const HeaderField& field) { return field.known != Known::kOther; });
}

std::string_view pop_item(std::string_view& list) {
  const std::string_view item = list.substr(0, list.find(','));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return trim(item);
}

bool list_contains(std::string_view list, std::string_view token) {
  while (!list.empty()) {
    if (equals_ignoring_case(pop_item(list), token)) return true;
  }
  return false;
}

bool is_token(std::string_view text) {
  static constexpr ByteSet kToken = alphanumerics_and("!#$%&'*+-.^_`|~");
  return made_of(text, kToken);
}

int refusal_for(const RequestHead& head) {
  if (head.method == "CONNECT") return 405;
  if (!is_token(head.method) || !is_valid_target(head)) return 400;
  const bool may_lack_host = head.version == Version::kHttp10 && head.host.empty();
  if (!may_lack_host && !is_valid_host(head.host)) return 400;
  for (const HeaderField& field : head.fields) {
    if (field.known == Known::kExpect && !equals_ignoring_case(field.value, "100-continue")) {
      return 417;
    }
  }
  return 0;
}

std::string_view current_date() {
  thread_local time_t written_for = 0;
  thread_local char text[32];
  thread_local size_t size = 0;
  if (const time_t now = time(nullptr); now != written_for) {
    tm utc{};
    size = strftime(text, sizeof text, "%a, %d %b %Y %T GMT", gmtime_r(&now, &utc));
    written_for = now;
  }
  return {text, size};
}

Fields& scratch_fields() {
  thread_local Fields fields;
  fields.clear();
  return fields;
}

}  // namespace minke::http
