// What a backend is told about the client.
#pragma once

#include <span>
#include <string>

#include "runtime/http/stream.h"

namespace minke::proxy {

// How many times the request has passed through a minke gateway, as its Via fields tell.
uint32_t gateway_hops(http::FieldSpan fields);

// Says who sent a request, believing its fields only if it came from a trusted proxy.
class Sender {
 public:
  Sender(const http::Peer& peer, std::span<const net::Network> trusted_proxies);

  // The nearest hop that is not a trusted proxy.
  net::Address client(http::FieldSpan fields) const;
  bool used_https(http::FieldSpan fields) const;

  // The request's fields with X-Forwarded-* and Via. They last until this thread next calls this.
  http::Fields& forwarded_fields(const http::RequestHead& head) const;
  // Some backends add trailers to the head's fields, so the same claims are dropped there.
  http::Fields forwarded_trailers(http::FieldSpan trailers) const;

 private:
  bool is_trusted(const net::Address& address) const;

  std::span<const net::Network> trusted_proxies_;
  net::Address address_;
  bool tls_;
  bool trusted_;
};

}  // namespace minke::proxy
