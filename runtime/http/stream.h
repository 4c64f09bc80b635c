// One request and its response, on either side of the gateway and in either protocol. After a 101,
// data is the tunnel's bytes, and each direction ends once more, with a half-close.
//
// As with channels, no call on a stream calls its handler: events come only from the loop.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/base/limits.h"
#include "runtime/http/client_connection.h"
#include "runtime/http/message.h"
#include "runtime/net/address.h"
#include "runtime/net/channel.h"

namespace minke::tls {
struct ClientProof;
}

namespace minke::http {

// HTTP/2's error codes. A peer may send others.
enum class ResetCode : uint32_t { kInternalError = 2, kCancel = 8 };

enum class Failure : uint8_t {
  kConnect,       // A new connection failed before any of the request had reached the backend.
  kRefused,       // An HTTP/2 backend turned the request away, or left before it got there.
  kUnsent,        // An HTTP/1 connection that had been in use ended before the request got there.
  kStale,         // A connection that had been in use ended before any of the response.
  kUnresponsive,  // The backend acknowledges no bytes, or answers no PING.
  kReset,         // The peer ended the stream early.
  kMalformed,     // A client that has been sent no head is sent 400.
};

class StreamHandler {
 public:
  virtual void on_data(std::string_view bytes, bool end) = 0;
  virtual void on_trailers(FieldSpan fields) = 0;  // They end the message.
  virtual void on_drained() = 0;
  // The stream is gone: do not release it.
  virtual void on_reset(Failure failure, ResetCode code) = 0;

  // As for a channel's handler. A shortcut never holds the end of a message.
  virtual size_t read_limit() { return SIZE_MAX; }
  virtual net::Shortcut shortcut() { return {}; }
  virtual void on_shortcut(size_t /*count*/) {}

 protected:
  ~StreamHandler() = default;
};

class ResponseHandler : public StreamHandler {
 public:
  virtual void on_ready() = 0;
  virtual void on_head(const ResponseHead& head, bool end) = 0;  // Each 1xx too.

 protected:
  ~ResponseHandler() = default;
};

class Stream {
 public:
  // These take all that they are given. A sender should stop while congested, until on_drained.
  virtual void send_data(std::string_view bytes, bool end) = 0;
  virtual void send_trailers(FieldSpan fields) = 0;
  virtual bool congested() const = 0;
  // The memory that is taken by what was sent and has not left. It is free by on_drained.
  virtual size_t buffered() const = 0;
  // When the peer last took some of what was sent. It may cost a system call.
  virtual net::Time last_taken() const = 0;

  // Where the next bytes of the body may be written with no framing, and word that some were.
  virtual net::Shortcut direct_output() { return {}; }
  virtual void sent_directly(size_t /*count*/) {}

  // Data may still come after a pause, up to a flow-control window.
  virtual void pause() = 0;
  virtual void resume() = 0;
  // Lets an HTTP/2 peer have so many more bytes on their way.
  virtual void widen_window(uint32_t /*bytes*/) {}

  // The last call. A message that is unfinished is cut off so that the peer can tell.
  virtual void release(ResetCode code) = 0;

 protected:
  ~Stream() = default;
};

// Toward a backend.
class ClientStream : public virtual Stream {
 public:
  // Until it is, nothing may be sent; on_ready tells when.
  virtual bool ready() const = 0;
  virtual void send_head(const RequestHead& head, bool end) = 0;

 protected:
  ~ClientStream() = default;
};

struct Peer {
  net::Address socket;
  net::Address client;  // The same, unless a PROXY header names another.
  bool tls = false;
  uint16_t port = 0;                               // The listener's, as the table numbers it.
  std::string server_name;                         // In lower case. Empty if the client gave none.
  std::shared_ptr<tls::ClientProof> client_proof;  // Null if it showed no certificate.
};

// Toward a client.
class ServerStream : public virtual Stream {
 public:
  virtual const Peer& peer() const = 0;
  // It outlives the stream until the end of the turn.
  virtual ClientConnection& connection() = 0;
  virtual void set_handler(StreamHandler& handler) = 0;
  virtual void send_head(const ResponseHead& head, bool end) = 0;
  // In place of release(): drops what is buffered, and resets.
  virtual void abort() = 0;

 protected:
  ~ServerStream() = default;
};

// Answers requests. It either releases each stream within the call, or gives it a handler.
class Service {
 public:
  virtual void on_request(ServerStream& stream, const RequestHead& head, bool end) = 0;
  // To be answered with `status`. `head` holds what could be read.
  virtual void on_bad_request(ServerStream& stream, const RequestHead& head, int status) = 0;

 protected:
  ~Service() = default;
};

// What all connections of one listener, or of one worker, share.
struct ServerContext {
  net::Loop& loop;
  const GatewayLimits& limits;
  Service& service;
};

// These take over a channel, and leave the connection to the loop.
void serve_http1(const ServerContext& context, net::ChannelPtr channel, const Peer& peer);
void serve_http2(const ServerContext& context, net::ChannelPtr channel, const Peer& peer);

}  // namespace minke::http
