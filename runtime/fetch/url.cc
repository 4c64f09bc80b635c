#include "runtime/fetch/url.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::fetch {

Url Url::beneath(std::string_view more) const {
  Url longer = *this;
  if (longer.path.ends_with('/')) longer.path.pop_back();
  longer.path += more;
  return longer;
}

std::string Url::shown() const {
  return fmt::format("{}://{}{}", https ? "https" : "http", to_string(server), path);
}

Result<Url> parse_url(std::string_view text) {
  if (std::ranges::any_of(text, [](uint8_t byte) { return byte <= ' ' || byte >= 0x7F; })) {
    return fail("a URL holds only visible ASCII characters: escape the others with %");
  }
  Url url;
  if (const size_t colon = text.find("://"); colon < text.find_first_of("/?")) {
    const std::string scheme = to_lower(text.substr(0, colon));
    url.https = scheme == "https";
    if (!url.https && scheme != "http")
      return fail("the URL must be http or https, not {}", scheme);
    text.remove_prefix(colon + 3);
  }
  text = text.substr(0, text.find('#'));
  const std::string_view authority = text.substr(0, text.find_first_of("/?"));
  if (authority.contains('@')) return fail("the URL must not hold a user name or a password");
  const auto server = parse_host_port(authority, url.https ? 443 : 80);
  if (!server) return fail(server);
  if (server->host.empty()) return fail("the URL names no host");
  url.server = *server;
  text.remove_prefix(authority.size());
  const size_t query = std::min(text.find('?'), text.size());
  if (query > 0) url.path = text.substr(0, query);
  url.query = text.substr(query);
  return url;
}

}  // namespace minke::fetch
