// One worker's gateway, less its listeners. It takes connected sockets of any kind, so a test can
// drive it over a socket pair.
#pragma once

#include <memory>
#include <string>

#include "runtime/proxy/exchange.h"
#include "runtime/proxy/keyring.h"
#include "runtime/proxy/route_cache.h"

namespace minke::proxy {

// The listener that a connection came through.
struct ListenerId {
  enum class Kind : uint8_t { kHttp, kTls, kTcp };

  Kind kind = Kind::kHttp;
  uint16_t port = 0;  // As the table numbers it, wherever its socket is bound.

  auto operator<=>(const ListenerId&) const = default;
};

// Destroy the loop's residents before this.
class Proxy final : private http::Service {
 public:
  // `on_close` is called when a client's connection is gone.
  explicit Proxy(const WorkerContext& context, net::Callback on_close = {});

  // Before the first connection, and at each reload. Ingresses without TLS need no keyring.
  void use(std::shared_ptr<const LoadedTable> table, std::shared_ptr<const Keyring> keyring);

  // False if the socket could not be taken on, and is closed.
  bool accept(Fd socket, const net::Address& peer, ListenerId listener);

 private:
  friend class Intake;

  void on_request(http::ServerStream& stream, const http::RequestHead& head, bool end) override;
  void on_bad_request(http::ServerStream& stream, const http::RequestHead& head,
                      int status) override;
  const RoutePtr& take_route(Incoming& request, const format::Route& record);
  void follow(Incoming& request, const format::Route& record);
  // receive.cc has these, for a table with listeners.
  void receive(Incoming& request, std::string_view host);
  void carry_out(const Incoming& request, const RoutePtr& route, MatchedRequest matched);
  void answer_bodiless(const Incoming& request, int status, const LiveRoute& route);

  void forward(const Incoming& request, const RoutePtr& route);
  void answer(const Incoming& request, int status, Cause cause, const LiveRoute* route = nullptr);
  void connection_closed();

  const WorkerContext context_;
  net::Callback on_close_;
  http::ServerContext server_context_;
  RouteCache routes_;
  std::shared_ptr<const Keyring> keyring_;
  RequestPath path_;
  std::string host_space_;
  Applied applied_;
};

}  // namespace minke::proxy
