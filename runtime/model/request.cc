#include "runtime/model/request.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke {

namespace {

bool is_token(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_alnum(c) || std::string_view("!#$%&'*+-.^_`|~").contains(c);
  });
}

}  // namespace

Request Request::with_path(std::string_view path) const {
  Request request = *this;
  request.target.replace(0, target.find('?'), path);
  return request;
}

void Request::add_parameter(std::string_view name, std::string_view value) {
  target += fmt::format("{}{}={}", target.contains('?') ? '&' : '?', name, value);
}

Result<> Request::add_header(std::string_view line) {
  const size_t colon = line.find(':');
  const std::string_view name = line.substr(0, colon);
  if (colon == std::string_view::npos || !is_token(name))
    return fail("\"{}\" is not a header: write it as 'Name: value'", line);
  const std::string_view value = trim(line.substr(colon + 1));
  const auto is_control = [](char c) {
    return (static_cast<uint8_t>(c) < ' ' && c != '\t') || c == 0x7F;
  };
  if (std::ranges::any_of(value, is_control))
    return fail("the header {} holds a line break or another control character", name);
  if (!equals_ignoring_case(name, "host")) {
    headers.push_back({std::string(name), std::string(value)});
    return {};
  }
  std::string scratch;
  if (https && server_name.empty()) server_name = normalize_host(authority, scratch).value_or("");
  authority = value;
  return {};
}

Request request_to(std::string_view host, bool https, uint16_t port) {
  if (port == (https ? 443 : 80)) port = 0;
  return {.https = https,
          .authority = port == 0 ? std::string(host) : fmt::format("{}:{}", host, port),
          .port = port};
}

Result<Request> request_for(std::string_view url, std::string_view method) {
  if (!is_token(method)) return fail("\"{}\" is not an HTTP method", method);
  Request request{.method = std::string(method)};
  std::string_view rest = url;
  if (const size_t colon = rest.find("://"); colon < rest.find_first_of("/?")) {
    const std::string scheme = to_lower(rest.substr(0, colon));
    request.https = scheme == "https" || scheme == "wss";
    if (!request.https && scheme != "http" && scheme != "ws")
      return fail("\"{}\" is not an http or https URL", url);
    rest.remove_prefix(colon + 3);
  }
  std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  rest.remove_prefix(authority.size());
  authority.remove_prefix(authority.rfind('@') + 1);
  std::string scratch;
  if (normalize_host(authority, scratch).value_or("").empty()) {
    return fail("\"{}\" names no valid host: write it as http://shop.example.com/path", url);
  }
  request.authority = authority;
  if (const size_t colon = authority.rfind(':'); colon != std::string_view::npos)
    request.port = parse_integer<uint16_t>(authority.substr(colon + 1)).value_or(0);
  // Clients keep a fragment to themselves, and escape what a request line cannot carry.
  request.target = rest.starts_with('/') ? "" : "/";
  for (const char c : rest.substr(0, rest.find('#'))) {
    const auto byte = static_cast<uint8_t>(c);
    request.target +=
        byte <= ' ' || byte == 0x7F ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return request;
}

}  // namespace minke
