#pragma once

#include <string>
#include <string_view>

#include "runtime/base/result.h"
#include "runtime/model/headers.h"

namespace minke {

// What routing sees of a request that is described and not received.
struct Request {
  std::string method = "GET";
  bool https = false;
  std::string authority;
  std::string target = "/";
  Headers headers;          // Without Host.
  uint16_t port = 0;        // The one that the client connects to. 0: the scheme's own.
  std::string server_name;  // Under TLS, if it is not the host.

  uint16_t connects_to() const { return port != 0 ? port : https ? 443 : 80; }

  // The query stays.
  Request with_path(std::string_view path) const;

  // Both are already escaped.
  void add_parameter(std::string_view name, std::string_view value);

  // Takes "Name: value". As with curl, a Host replaces the URL's, and the server name stays.
  Result<> add_header(std::string_view line);

  std::string url() const { return (https ? "https://" : "http://") + authority + target; }
};

// A plain GET of / from this port, which is 0 for the scheme's own.
Request request_to(std::string_view host, bool https, uint16_t port);

// The request that a client would send for `url`. Without a scheme it is plain HTTP.
Result<Request> request_for(std::string_view url, std::string_view method = "GET");

}  // namespace minke
