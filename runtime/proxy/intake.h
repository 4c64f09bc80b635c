#pragma once

#include "runtime/net/closer.h"
#include "runtime/proxy/proxy.h"

namespace minke::proxy {

// A new connection, until it is known what it carries: the PROXY header, the ClientHello, the
// handshake and the first bytes of HTTP, as far as its listener calls for them. All within one
// timeout.
class Intake final : public net::Resident, net::ChannelHandler, public net::Recycled {
 public:
  Intake(Proxy& proxy, net::ChannelPtr channel, const net::Address& peer, ListenerId listener);

  void drain() override;
  bool evict() override;

 private:
  enum class Step : uint8_t { kProxyHeader, kHello, kHandshake, kPreface };

  size_t on_bytes(std::string_view bytes) override;
  void on_connected() override;
  void on_eof() override { on_failure(); }
  void on_failure() override;
  void on_timeout();

  void start_protocol();
  size_t read_proxy_header(std::string_view bytes);
  void read_hello(std::string_view bytes);
  void choose_by_name();
  void choose_by_listener();
  void shake_hands(std::span<const tls::Identity* const> identities);
  RoutePtr tcp_stream();
  void read_preface(std::string_view bytes);
  void relay(RoutePtr stream);
  void refuse_tls(TlsFailure failure, std::string_view last_words);
  void close();
  void leave();

  Proxy& proxy_;
  net::ChannelPtr channel_;
  net::Timer timer_;
  net::Time since_;
  RoutePtr terminated_stream_;
  tls::ClientCheck clients_;  // As it stood when the handshake began.
  http::Peer peer_;
  ListenerId listener_;
  Step step_ = Step::kProxyHeader;
  bool heard_ = false;  // Anything, in this step. A health check says nothing, and is no failure.
};

}  // namespace minke::proxy
