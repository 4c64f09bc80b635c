#include "runtime/proxy/intake.h"

#include "runtime/base/text.h"
#include "runtime/net/proxy_protocol.h"
#include "runtime/proxy/relay.h"
#include "runtime/tls/client_hello.h"

namespace minke::proxy {
namespace {

// Time for a client that has just connected to say something.
constexpr std::chrono::milliseconds kFirstWords{500};

constexpr std::string_view kPlainHttpOnTlsPort =
    "HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nContent-Length: 24\r\n"
    "Connection: close\r\n\r\nThis port speaks HTTPS.\n";

}  // namespace

Intake::Intake(Proxy& proxy, net::ChannelPtr channel, const net::Address& peer, ListenerId listener)
    : Resident(proxy.context_.loop),
      proxy_(proxy),
      channel_(std::move(channel)),
      timer_(loop().timers(), net::Callback::to<&Intake::on_timeout>(this)),
      since_(loop().now()),
      peer_{.socket = peer, .client = peer, .port = listener.port},
      listener_(listener) {
  channel_->set_handler(*this);
  timer_.start(proxy_.context_.settings.limits.head_timeout);
  if (!proxy_.context_.settings.proxy_protocol) start_protocol();
}

void Intake::drain() {
  if (!heard_) timer_.start(kFirstWords);
}

bool Intake::evict() {
  if (loop().now() >= since_ + kFirstWords) close();
  return retired();
}

void Intake::start_protocol() {
  heard_ = false;
  step_ = listener_.kind == ListenerId::Kind::kTls ? Step::kHello : Step::kPreface;
  if (listener_.kind != ListenerId::Kind::kTcp) return;
  RoutePtr stream = tcp_stream();
  stream ? relay(std::move(stream)) : close();
}

RoutePtr Intake::tcp_stream() {
  RouteCache& routes = proxy_.routes_;
  const Router& router = *routes.table().router;
  if (router.artifact().details) {
    const Stream* const stream = router.listeners().tcp_stream(listener_.port);
    return stream != nullptr ? draw(routes.get(router.record_of(*stream))) : nullptr;
  }
  const auto& streams = routes.table().streams_by_port;
  const auto found = streams.find(listener_.port);
  return found != streams.end() ? routes.get(*found->second) : nullptr;
}

size_t Intake::on_bytes(std::string_view bytes) {
  heard_ = true;
  if (step_ == Step::kProxyHeader) return read_proxy_header(bytes);
  step_ == Step::kHello ? read_hello(bytes) : read_preface(bytes);
  return 0;  // They are the next handler's.
}

size_t Intake::read_proxy_header(std::string_view bytes) {
  const net::ProxyHeader header = net::parse_proxy_header(bytes);
  if (header.status == net::ProxyHeader::Status::kInvalid) close();
  if (header.status != net::ProxyHeader::Status::kComplete) return 0;
  if (header.source) peer_.client = header.source;
  start_protocol();
  return header.size;
}

void Intake::read_hello(std::string_view bytes) {
  tls::ClientHello hello = tls::parse_client_hello(bytes);
  if (hello.status == tls::ClientHello::Status::kInvalid)
    return refuse_tls(TlsFailure::kBadHello, is_upper(bytes[0]) ? kPlainHttpOnTlsPort : "");
  if (hello.status != tls::ClientHello::Status::kComplete) return;
  peer_.server_name = std::move(hello.server_name);
  proxy_.routes_.table().artifact().details ? choose_by_listener() : choose_by_name();
}

void Intake::choose_by_name() {
  const Keyring& keyring = *proxy_.keyring_;
  const std::string& name = peer_.server_name;
  const auto& streams = proxy_.routes_.table().streams_by_name;
  const auto found = streams.find(name);
  const bool is_stream = found != streams.end();
  if (is_stream) {
    const RoutePtr& stream = proxy_.routes_.get(*found->second);
    if (found->second->mode == StreamMode::kPassthrough) return relay(stream);
    terminated_stream_ = stream;
  }
  const tls::Identity* const identity =
      is_stream ? keyring.for_stream(name) : keyring.for_name(name);
  shake_hands({&identity, identity != nullptr ? 1U : 0U});
}

void Intake::choose_by_listener() {
  RouteCache& routes = proxy_.routes_;
  const Router& router = *routes.table().router;
  const std::string& name = peer_.server_name;
  const Reception reception = router.listeners().receive(peer_.port, /*https=*/true, name, name);
  // Gateway API wants the connection closed, and no alert.
  if (reception.listener == nullptr) return refuse_tls(TlsFailure::kNoCertificate, "");
  if (const Stream* const stream = reception.stream) {
    RoutePtr share = draw(routes.get(router.record_of(*stream)));
    if (stream->mode == StreamMode::kPassthrough || !share->has_endpoints())
      return relay(std::move(share));
    terminated_stream_ = std::move(share);
  }
  const ListenerKeys& keys = proxy_.keyring_->listeners[router.number_of(*reception.listener)];
  clients_ = keys.clients;
  shake_hands(tls::best_for(keys.identities, name));
}

void Intake::shake_hands(std::span<const tls::Identity* const> identities) {
  if (identities.empty()) return refuse_tls(TlsFailure::kNoCertificate, tls::kUnknownNameAlert);
  step_ = Step::kHandshake;
  channel_ = proxy_.keyring_->context.accept(
      loop(), std::move(channel_),
      {.identities = identities,
       .server_name = peer_.server_name,
       .port = peer_.port,
       .alpn = terminated_stream_ ? tls::Alpn::kNone : tls::Alpn::kHttp,
       .clients = clients_});
  channel_->set_handler(*this);
}

void Intake::on_connected() {
  if (terminated_stream_) return relay(std::move(terminated_stream_));
  if (clients_.authorities) peer_.client_proof = tls::proof_from(*channel_, clients_);
  step_ = Step::kPreface;
  peer_.tls = true;
  heard_ = false;
  if (loop().draining()) drain();
}

// HTTP/2 starts with these words, whether ALPN announced it or not.
void Intake::read_preface(std::string_view bytes) {
  constexpr std::string_view kPreface = "PRI * HTTP/2";
  const bool http2 = bytes.starts_with(kPreface);
  if (!http2 && kPreface.starts_with(bytes)) return;
  leave();
  (http2 ? http::serve_http2 : http::serve_http1)(proxy_.server_context_, std::move(channel_),
                                                  peer_);
}

void Intake::relay(RoutePtr stream) {
  if (!stream->has_endpoints()) {
    const RelayRecord record{.route = &stream->label,
                             .client = peer_.client,
                             .cause = Cause::kNoEndpoint,
                             .start = loop().now(),
                             .end = loop().now()};
    proxy_.context_.observer.on_relay_start(record);
    proxy_.context_.observer.on_relay_end(record);
    return close();
  }
  leave();
  start_relay(proxy_.context_, std::move(channel_), peer_.client, std::move(stream));
}

void Intake::refuse_tls(TlsFailure failure, std::string_view last_words) {
  proxy_.context_.observer.on_tls_failure(failure);
  channel_->write(last_words);
  leave();
  net::close_after_writing(loop(), std::move(channel_), net::Ending::kLinger, kFirstWords);
}

void Intake::on_failure() {
  if (step_ == Step::kHandshake) proxy_.context_.observer.on_tls_failure(TlsFailure::kHandshake);
  if (step_ == Step::kHello && heard_)
    proxy_.context_.observer.on_tls_failure(TlsFailure::kBadHello);
  close();
}

void Intake::on_timeout() {
  if (step_ == Step::kHandshake || (step_ == Step::kHello && heard_)) {
    proxy_.context_.observer.on_tls_failure(TlsFailure::kTimeout);
  }
  close();
}

void Intake::close() {
  channel_->close();
  leave();
}

void Intake::leave() {
  timer_.stop();
  retire();
}

}  // namespace minke::proxy
