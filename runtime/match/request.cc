#include "runtime/match/request.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/match/host.h"

namespace minke {

Result<Request> request_for(std::string_view url, std::string_view method) {
  const auto in_token = [](char c) {
    return is_alnum(c) || std::string_view("!#$%&'*+-.^_`|~").contains(c);
  };
  if (method.empty() || !std::ranges::all_of(method, in_token))
    return fail("\"{}\" is not an HTTP method", method);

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
