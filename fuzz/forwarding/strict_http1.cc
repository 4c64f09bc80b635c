#include <algorithm>

#include "fuzz/forwarding/strict.h"
#include "runtime/base/text.h"

namespace minke::fuzz {
namespace {

// Each step returns false if the bytes ran out, or after it has noted a fault.
class Http1Reader {
 public:
  explicit Http1Reader(std::string_view bytes) : rest_(bytes) {}

  bool request() {
    while (rest_.starts_with("\r\n")) rest_.remove_prefix(2);
    std::string_view start;
    if (!line(start)) return false;
    const auto words = split(start, ' ');
    if (words.size() != 3 || !is_token(words[0]) || !is_target(words[1]) || !is_version(words[2])) {
      return refuse("a bad request line");
    }
    Message head{.method = std::string(words[0]), .target = std::string(words[1])};
    const bool old = words[2] == "HTTP/1.0";
    if (!fields(head) || !framing(head, old)) return false;
    if (head.all("host").size() > 1 || (!old && head.all("host").empty()))
      return refuse("not one Host");
    head.host = head.first("host");
    return body(reading.messages.emplace_back(std::move(head)));
  }

  bool response(std::string_view method) {
    Message head;
    while (head.status < 200 && head.status != 101) {
      head = {};
      if (!status_line(head) || !fields(head) || !framing(head, false)) return false;
    }
    Message& message = reading.messages.emplace_back(std::move(head));
    if (message.status == 101) return false;
    message.complete = method == "HEAD" || message.status == 204 || message.status == 304;
    if (message.complete) return true;
    if (message.content_length() || is_chunked(message)) return body(message);
    message.body = rest_;
    return false;
  }

  bool at_end() const { return rest_.empty(); }

  Reading reading;

 private:
  static bool is_version(std::string_view text) { return text == "HTTP/1.1" || text == "HTTP/1.0"; }
  static bool is_chunked(const Message& head) { return !head.all("transfer-encoding").empty(); }

  bool refuse(const char* fault) {
    reading.fault = fault;
    return false;
  }

  bool line(std::string_view& text) {
    const size_t end = rest_.find("\r\n");
    if (end == rest_.npos) return false;
    text = rest_.substr(0, end);
    rest_.remove_prefix(end + 2);
    return is_field_text(text) || refuse("a control character");
  }

  bool status_line(Message& head) {
    std::string_view text;
    if (!line(text)) return false;
    if (text.size() < 13 || !text.starts_with("HTTP/1.1 ") || text[12] != ' ')
      return refuse("a bad status line");
    head.status = parse_integer<int>(text.substr(9, 3)).value_or(0);
    return head.status >= 100 || refuse("a bad status");
  }

  bool fields(Message& head) {
    for (std::string_view text; line(text);) {
      if (text.empty()) return true;
      const size_t colon = text.find(':');
      if (colon == text.npos || !is_token(text.substr(0, colon))) return refuse("a bad field name");
      head.fields.emplace_back(to_lower(text.substr(0, colon)), trim(text.substr(colon + 1)));
    }
    return false;
  }

  bool framing(const Message& head, bool old) {
    const size_t lengths = head.all("content-length").size();
    const size_t codings = head.all("transfer-encoding").size();
    if (lengths + codings > 1) return refuse("two framings");
    if (lengths == 1 && !head.content_length()) return refuse("a bad length");
    return codings == 0 || (!old && to_lower(head.first("transfer-encoding")) == "chunked") ||
           refuse("a bad coding");
  }

  bool data(uint64_t size, Message& message) {
    const std::string_view taken = rest_.substr(0, size);
    message.body += taken;
    rest_.remove_prefix(taken.size());
    return taken.size() == size;
  }

  bool body(Message& message) {
    message.complete =
        is_chunked(message) ? chunks(message) : data(message.content_length().value_or(0), message);
    return message.complete;
  }

  bool chunks(Message& message) {
    for (std::string_view text; line(text);) {
      const std::string_view digits = text.substr(0, text.find(';'));
      const size_t width = text.contains(';') ? digits.find_last_not_of(" \t") + 1 : digits.size();
      const auto size = parse_integer<uint64_t>(digits.substr(0, width), 16);
      if (!size) return refuse("a bad chunk size");
      if (Message trailers; *size == 0) return fields(trailers);
      if (!data(*size, message) || !line(text)) return false;
      if (!text.empty()) return refuse("a chunk that is too long");
    }
    return false;
  }

  std::string_view rest_;
};

}  // namespace

bool is_token(std::string_view text) {
  const auto allowed = [](char c) {
    return is_alnum(c) || std::string_view("!#$%&'*+-.^_`|~").contains(c);
  };
  return !text.empty() && std::ranges::all_of(text, allowed);
}

bool is_field_text(std::string_view text) {
  return std::ranges::none_of(
      text, [](uint8_t byte) { return (byte < ' ' && byte != '\t') || byte == 0x7F; });
}

// The gateway passes bytes above ASCII on purpose.
bool is_target(std::string_view text) {
  return !text.empty() && is_field_text(text) && text.find_first_of(" \t#") == text.npos;
}

std::vector<std::string_view> Message::all(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& [key, value] : fields) {
    if (key == name) values.emplace_back(value);
  }
  return values;
}

std::string_view Message::first(std::string_view name) const {
  const auto values = all(name);
  return values.empty() ? "" : values.front();
}

std::optional<uint64_t> Message::content_length() const {
  return parse_integer<uint64_t>(first("content-length"));
}

Reading read_http1_requests(std::string_view bytes) {
  Http1Reader reader(bytes);
  while (reader.request()) {
  }
  return std::move(reader.reading);
}

Reading read_http1_responses(std::string_view bytes, std::span<const std::string> methods) {
  Http1Reader reader(bytes);
  const bool whole = std::ranges::all_of(
      methods, [&](const std::string& method) { return reader.response(method); });
  if (whole && !reader.at_end()) reader.reading.fault = "more responses than requests";
  return std::move(reader.reading);
}

}  // namespace minke::fuzz
