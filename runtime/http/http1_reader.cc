#include "runtime/http/http1_reader.h"

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/base/text.h"
#include "runtime/http/http1_tidy.h"

namespace minke::http {
namespace {

// A parser that has read `text`, to be copied for each use.
llhttp_t parser_after(std::string_view text, const llhttp_settings_t& settings) {
  llhttp_t parser;
  llhttp_init(&parser, HTTP_REQUEST, &settings);
  llhttp_execute(&parser, text.data(), text.size());
  return parser;
}

int on_field_name(llhttp_t* parser, const char* at, size_t size) {
  const std::string_view name(at, size);
  static_cast<Fields*>(parser->data)->push_back({name, {}, classify(name)});
  return name.empty() || name.back() == ' ' ? -1 : 0;
}

int on_field_value(llhttp_t* parser, const char* at, size_t size) {
  while (size > 0 && (at[size - 1] == ' ' || at[size - 1] == '\t')) --size;
  static_cast<Fields*>(parser->data)->back().value = {at, size};
  return 0;
}

int pause_parser(llhttp_t* /*parser*/) { return HPE_PAUSED; }

// `lines` ends with the empty line.
bool split_fields(std::string_view lines, Fields& fields) {
  static constexpr llhttp_settings_t kSettings{.on_header_field = on_field_name,
                                               .on_header_value = on_field_value,
                                               .on_headers_complete = pause_parser};
  static const llhttp_t kAtFields = parser_after("POST / HTTP/1.1\r\n", kSettings);
  llhttp_t parser = kAtFields;
  parser.data = &fields;
  return llhttp_execute(&parser, lines.data(), lines.size()) == HPE_PAUSED &&
         llhttp_get_error_pos(&parser) == lines.end();
}

std::string_view pop_until(std::string_view& text, char separator) {
  const std::string_view word = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

std::string_view pop_line(std::string_view& text) {
  const std::string_view line = pop_until(text, '\n');
  return line.substr(0, line.size() - 1);
}

int read_version(std::string_view text, Version& version) {
  if (text.size() != 8 || !text.starts_with("HTTP/") || !is_digit(text[5]) || text[6] != '.' ||
      !is_digit(text[7])) {
    return 400;
  }
  if (text[5] != '1' || text[7] > '1') return 505;
  version = text[7] == '0' ? Version::kHttp10 : Version::kHttp11;
  return 0;
}

// Turns "http://host/path" into a host and a path. False if it names no host.
bool split_absolute_target(RequestHead& head) {
  const size_t mark = head.target.find("://");
  const std::string_view scheme = head.target.substr(0, mark);
  if (mark == head.target.npos ||
      !(equals_ignoring_case(scheme, "http") || equals_ignoring_case(scheme, "https"))) {
    return false;
  }
  const std::string_view rest = head.target.substr(mark + 3);
  head.host = rest.substr(0, rest.find_first_of("/?"));
  head.target = rest.substr(head.host.size());
  if (!head.target.starts_with('/')) {
    thread_local std::string rooted;
    head.target = rooted.assign("/").append(head.target);
  }
  return !head.host.empty();
}

int check_request(RequestHead& head, const Envelope& envelope) {
  const bool old = head.version == Version::kHttp10;
  if (envelope.malformed || (old ? envelope.chunked : !envelope.has_host)) return 400;
  if (envelope.other_coding) return 501;
  const bool absolute =
      !head.target.starts_with('/') && head.target != "*" && head.method != "CONNECT";
  if (absolute && !split_absolute_target(head)) return 400;
  return refusal_for(head);
}

Http1Response parse_strict_response(std::string_view text) {
  Http1Response response;
  std::string_view line = pop_line(text);
  Version version{};
  if (read_version(pop_until(line, ' '), version) != 0) return response;
  const std::string_view digits = pop_until(line, ' ');
  const int status = parse_integer<int>(digits).value_or(0);
  const auto is_control = [](uint8_t byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; };
  if (digits.size() != 3 || status < 100 || std::ranges::any_of(line, is_control)) return response;
  Fields& fields = scratch_fields();
  if (!split_fields(text, fields)) return response;

  const Envelope& envelope = response.envelope = open_envelope(fields);
  const bool old = version == Version::kHttp10;
  response.head = {status, line, fields, envelope.length};
  if (status == 101 || status == 426) response.head.upgrade = envelope.upgrade;
  response.persistent = !envelope.close && (!old || envelope.keep_alive);
  response.malformed = envelope.malformed || envelope.other_coding || (old && envelope.chunked);
  return response;
}

int on_chunk_data(llhttp_t* parser, const char* at, size_t size) {
  *static_cast<std::string_view*>(parser->data) = {at, size};
  return 0;
}

}  // namespace

HeadScanner::Scan HeadScanner::scan(std::string_view bytes, size_t limit, Syntax syntax) {
  const std::string_view allowed = bytes.substr(0, limit);
  for (size_t end = 0; (end = allowed.find('\n', searched_)) != allowed.npos;) {
    const char first = allowed[line_start_];
    const bool bare_lf = first == '\n' || allowed[end - 1] != '\r';
    if ((bare_lf && syntax == Syntax::kStrict) || first == ' ' || first == '\t')
      return {Status::kMalformed};
    has_bare_lf_ |= bare_lf;
    if (end == line_start_ + (bare_lf ? 0 : 1)) {
      return {Status::kComplete, allowed.substr(0, end + 1), std::exchange(*this, {}).has_bare_lf_};
    }
    line_start_ = searched_ = end + 1;
  }
  searched_ = allowed.size();
  return {allowed.size() == limit ? Status::kTooLarge : Status::kIncomplete};
}

Http1Request parse_request(std::string_view text, size_t max_fields) {
  Http1Request request;
  RequestHead& head = request.head;
  std::string_view line = pop_line(text);
  head.method = pop_until(line, ' ');
  head.target = pop_until(line, ' ');
  Fields& fields = scratch_fields();
  request.refusal = read_version(line, head.version);
  if (request.refusal == 0 && !split_fields(text, fields)) request.refusal = 400;
  if (request.refusal == 0 && fields.size() > max_fields) request.refusal = 431;
  if (request.refusal != 0) return request;

  request.envelope = open_envelope(fields);
  if (head.version == Version::kHttp10) {
    std::erase_if(fields, [](const HeaderField& field) { return field.known == Known::kExpect; });
    request.envelope.upgrade = {};
  }
  head.fields = fields;
  head.host = request.envelope.host;
  head.length = request.envelope.length;
  head.accepts_trailers = request.envelope.accepts_trailers;
  request.refusal = check_request(head, request.envelope);
  return request;
}

Http1Response parse_response(const HeadScanner::Scan& scan) {
  Http1Response response = scan.has_bare_lf ? Http1Response() : parse_strict_response(scan.head);
  if (response.malformed) [[unlikely]] {
    response = parse_strict_response(tidy_head(scan.head));
    response.sloppy = true;
  }
  return response;
}

void BodyReader::start(Framing framing, uint64_t length) {
  reset(framing, length);
  if (framing != Framing::kChunked) return;
  // Pausing at each size gives at most one piece of data for each call.
  static constexpr llhttp_settings_t kSettings{.on_body = on_chunk_data,
                                               .on_chunk_header = pause_parser};
  static const llhttp_t kAtChunks =
      parser_after("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n", kSettings);
  chunks_ = kAtChunks;
  overhead_ = 0;
  at_trailers_ = after_size_ = false;
}

BodyReader::Piece BodyReader::read(std::string_view bytes, const GatewayLimits& limits) {
  if (framing_ == Framing::kUntilClose) return {bytes.size(), bytes};
  if (framing_ == Framing::kChunked) {
    return at_trailers_ ? read_trailers(bytes, limits) : read_chunk(bytes, limits);
  }
  const std::string_view data = bytes.substr(0, remaining_);
  remaining_ -= data.size();
  return {.taken = data.size(), .data = data, .end = remaining_ == 0};
}

BodyReader::Piece BodyReader::read_chunk(std::string_view bytes, const GatewayLimits& limits) {
  const size_t blanks = after_size_ ? std::min(bytes.find_first_not_of(" \t"), bytes.size()) : 0;
  Piece piece{.taken = blanks};
  if (blanks == 0) {
    // In "1 2", the second digit must not join the first.
    if (std::exchange(after_size_, false) && bytes[0] != '\r' && bytes[0] != ';')
      return {.malformed = true};
    piece = decode_chunk(bytes);
  }
  overhead_ = (piece.data.empty() ? overhead_ : 0) + piece.taken - piece.data.size();
  piece.malformed |= overhead_ > limits.max_head_bytes;
  return piece;
}

BodyReader::Piece BodyReader::decode_chunk(std::string_view bytes) {
  Piece piece{.taken = bytes.size()};
  chunks_.data = &piece.data;
  const llhttp_t before = chunks_;
  llhttp_errno_t status = llhttp_execute(&chunks_, bytes.data(), bytes.size());
  if (status == HPE_INVALID_CHUNK_SIZE && syntax_ == Syntax::kLenient) {
    // llhttp cannot go on after an error, so it reads again, and stops before the blank.
    const size_t at = llhttp_get_error_pos(&chunks_) - bytes.data();
    if (at < bytes.size() && (bytes[at] == ' ' || bytes[at] == '\t')) {
      chunks_ = before;
      status = llhttp_execute(&chunks_, bytes.data(), at);
      piece.taken = at + 1;
      after_size_ = met_sloppiness_ = true;
    }
  }
  chunks_.data = nullptr;
  if (status == HPE_PAUSED) {
    piece.taken = llhttp_get_error_pos(&chunks_) - bytes.data();
    at_trailers_ = chunks_.content_length == 0;
    llhttp_resume(&chunks_);
  }
  piece.malformed = status != HPE_OK && status != HPE_PAUSED;
  return piece;
}

BodyReader::Piece BodyReader::read_trailers(std::string_view bytes, const GatewayLimits& limits) {
  const auto [status, text, has_bare_lf] =
      trailer_scanner_.scan(bytes, limits.max_head_bytes, syntax_);
  if (status == HeadScanner::Status::kIncomplete) return {};
  if (status != HeadScanner::Status::kComplete) return {.malformed = true};
  Fields& fields = scratch_fields();
  if (has_bare_lf || !split_fields(text, fields)) {
    fields.clear();
    met_sloppiness_ = true;
    if (syntax_ == Syntax::kStrict || !split_fields(tidy_head(text), fields))
      return {.malformed = true};
  }
  if (fields.size() > limits.max_headers) return {.malformed = true};
  clean_trailers(fields);
  return {.taken = text.size(), .trailers = fields, .end = true};
}

}  // namespace minke::http
