#pragma once

#include <memory>

#include "runtime/http/stream.h"
#include "runtime/net/list.h"

namespace minke::http {

class Pool;

// A connection to a backend, which is in its pool's list while it may be given a stream.
class Pooled : public net::Link<Pooled> {
 public:
  // Null if it has no room.
  virtual ClientStream* open(ResponseHandler& handler) = 0;
  virtual void close_when_idle() = 0;

 protected:
  ~Pooled() = default;
};

// One worker's connections to one address, all made with the same settings for TLS. Each protocol
// has a list of its own.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  Pool(net::Loop& worker_loop, const GatewayLimits& gateway_limits, const net::Address& to,
       bool over_tls)
      : loop(worker_loop), limits(gateway_limits), address(to), encrypted(over_tls) {}

  // A stream on a connection that has room for one, or null. With `fresh`, no idle HTTP/1
  // connection is taken.
  ClientStream* reuse(Version version, ResponseHandler& handler, bool fresh);
  // The first stream on `channel`, which is connecting to the address, and joins the pool.
  ClientStream* adopt(net::ChannelPtr channel, Version version, ResponseHandler& handler);

  // From now on it keeps no idle connection.
  void close();
  bool closed() const { return closed_; }

  net::Loop& loop;
  const GatewayLimits& limits;
  const net::Address address;
  const bool encrypted;
  net::List<Pooled> idle_http1;
  net::List<Pooled> http2;
  uint32_t http2_streams = 100;  // What the backend last allowed on one connection.

 private:
  bool closed_ = false;
};

Pooled& start_http1_client(Pool& pool, net::ChannelPtr channel);
Pooled& start_http2_client(Pool& pool, net::ChannelPtr channel);

}  // namespace minke::http
