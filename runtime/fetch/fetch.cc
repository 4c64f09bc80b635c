#include "runtime/fetch/fetch.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/base/version.h"
#include "runtime/http/http1_reader.h"
#include "runtime/net/clock.h"

namespace minke::fetch {
namespace {

constexpr GatewayLimits kLimits;

// Some proxies in front of a server know its name only without the usual port.
std::string host_field(const Url& url) {
  const std::string authority = to_string(url.server);
  const bool usual = url.server.port == (url.https ? 443 : 80);
  return usual ? authority.substr(0, authority.rfind(':')) : authority;
}

std::string head_text(const Call& call) {
  std::string head =
      fmt::format("{} {}{} HTTP/1.1\r\n", call.method, call.url.path, call.url.query);
  const auto add_unless_given = [&](std::string_view name, const std::string& value) {
    const auto is_it = [&](const auto& given) { return equals_ignoring_case(given.first, name); };
    if (std::ranges::none_of(call.headers, is_it)) head += fmt::format("{}: {}\r\n", name, value);
  };
  add_unless_given("Host", host_field(call.url));
  add_unless_given("User-Agent", fmt::format("minke/{}", version()));
  head += "Connection: close\r\n";
  if (call.method != "GET") head += fmt::format("Content-Length: {}\r\n", call.body.size());
  for (const auto& [name, value] : call.headers) head += fmt::format("{}: {}\r\n", name, value);
  return head + "\r\n";
}

class AnswerReader {
 public:
  AnswerReader(Connection& connection, size_t limit) : connection_(connection), limit_(limit) {}

  Result<Answer> read(bool wants_body) {
    while (answer_.status < 200) {
      if (const auto head = read_head(); !head) return fail(head);
    }
    if (const auto body = has_body_ && wants_body ? read_body() : Result<>(); !body)
      return fail(body);
    return std::move(answer_);
  }

 private:
  Result<> read_head() {
    using Status = http::HeadScanner::Status;
    for (http::HeadScanner scanner;;) {
      const auto [status, text, has_bare_lf] = scanner.scan(unread_, kLimits.max_head_bytes);
      if (status == Status::kComplete) return take_head(text);
      if (status != Status::kIncomplete) return fail("the answer is not HTTP");
      const auto more = connection_.read(unread_);
      if (!more) return fail(more);
      if (!*more) return fail("the connection was closed without an answer");
    }
  }

  Result<> take_head(std::string_view text) {
    const http::Http1Response response = http::parse_response({.head = text});
    if (response.malformed) return fail("the answer is not HTTP");
    const http::HeaderField* retry_after = http::find(response.head.fields, "retry-after");
    answer_ = {response.head.status, retry_after != nullptr ? std::string(retry_after->value) : ""};
    for (const http::HeaderField& field : response.head.fields)
      answer_.headers.emplace_back(field.name, field.value);
    const uint64_t length = response.head.length;
    body_.start(response.envelope.chunked        ? http::Framing::kChunked
                : length == http::kUnknownLength ? http::Framing::kUntilClose
                                                 : http::Framing::kLength,
                length);
    has_body_ = http::status_has_body(answer_.status) && length != 0;
    unread_.erase(0, text.size());
    return {};
  }

  Result<> read_body() {
    for (;;) {
      std::string_view rest = unread_;
      while (!rest.empty()) {
        const http::BodyReader::Piece piece = body_.read(rest, kLimits);
        if (piece.malformed) return fail("the answer is not HTTP");
        answer_.body += piece.data;
        if (answer_.body.size() > limit_)
          return fail("the answer is larger than {} MiB", limit_ >> 20);
        if (piece.end) return {};
        if (piece.taken == 0) break;
        rest.remove_prefix(piece.taken);
      }
      unread_.erase(0, unread_.size() - rest.size());
      const auto more = connection_.read(unread_);
      if (!more) return fail(more);
      if (!*more && body_.framing() == http::Framing::kUntilClose) return {};
      if (!*more) return fail("the answer was cut short");
    }
  }

  Connection& connection_;
  size_t limit_;
  std::string unread_;
  http::BodyReader body_{http::Syntax::kStrict};
  bool has_body_ = false;
  Answer answer_;
};

Result<> open(Connection& connection, const Call& call) {
  if (auto connected = connection.connect(call.address.value_or(call.url.server));
      !connected || !call.url.https)
    return connected;
  const auto trust = call.trust ? call.trust : load_trust();
  if (!trust) return fail(trust);
  return connection.start_tls(*trust, call.url.server.host);
}

}  // namespace

Result<Answer> perform(const Call& call) {
  const net::Time deadline = net::Clock::now() + call.timeout;
  Connection connection(
      [&] { return net::Clock::now() >= deadline || (call.cancelled && call.cancelled()); });
  if (const auto opened = open(connection, call); !opened) return fail(opened);
  if (const auto sent = connection.write(head_text(call).append(call.body)); !sent)
    return fail(sent);
  return AnswerReader(connection, call.max_answer_bytes).read(call.wants_body);
}

}  // namespace minke::fetch
