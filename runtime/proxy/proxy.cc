#include "runtime/proxy/proxy.h"

#include "runtime/http/reply.h"
#include "runtime/model/host.h"
#include "runtime/proxy/intake.h"

namespace minke::proxy {

Proxy::Proxy(net::Loop& loop, const Settings& settings, Observer& observer, net::Callback on_close)
    : loop_(loop),
      settings_(settings),
      observer_(observer),
      on_close_(on_close),
      context_{loop, settings.limits, *this},
      routes_(loop, settings) {}

void Proxy::use(std::shared_ptr<const LoadedTable> table, std::shared_ptr<const Keyring> keyring) {
  keyring_ = std::move(keyring);
  routes_.use(std::move(table));
}

bool Proxy::accept(Fd socket, const net::Address& peer, ListenerId listener) {
  net::ChannelPtr channel = loop_.driver().adopt(std::move(socket), net::Origin::kAccepted);
  if (!channel) return false;
  observer_.on_connection_open();
  channel->when_destroyed(net::Callback::to<&Proxy::connection_closed>(this));
  net::spawn<Intake>(*this, std::move(channel), peer, listener);
  return true;
}

void Proxy::connection_closed() {
  observer_.on_connection_close();
  on_close_();
}

void Proxy::on_request(http::ServerStream& stream, const http::RequestHead& head, bool end) {
  const Sender sender(stream.peer(), settings_.trusted_proxies);
  const Incoming request{stream, head, end, sender};
  if (head.target == "*") return answer(request, 200, Cause::kNone);
  const auto host = normalize_host(head.host, host_space_);
  if (!host || path_.assign(head.target) != PathFault::kNone) {
    return answer(request, 400, Cause::kBadRequest);
  }
  const LoadedTable& table = routes_.table();
  // A browser reuses a connection for every name that its certificate covers.
  if (head.version == http::Version::kHttp2 && stream.peer().tls &&
      table.streams_by_name.contains(*host)) {
    return answer(request, 421, Cause::kNoRoute);
  }
  const format::Route* const record = table.router->find(*host, head.method, path_);
  if (record == nullptr) return answer(request, table.router->no_route_status(), Cause::kNoRoute);
  follow(request, *record);
}

void Proxy::follow(const Incoming& request, const format::Route& record) {
  const RoutePtr& route = routes_.get(record);
  if (route->https_only && !request.sender.used_https(request.head.fields)) {
    return answer(request, 426, Cause::kHttpsRequired, route.get());
  }
  apply(*route->action, 0, routes_.table().router->matched(record, path_), applied_);
  if (applied_.status != 0) {
    return answer(request, applied_.status,
                  record.status != 0 ? Cause::kFixedStatus : Cause::kBadRequest, route.get());
  }
  if (!route->has_endpoints()) return answer(request, 503, Cause::kNoEndpoint, route.get());
  start_exchange(loop_, settings_.limits, observer_, request, route, applied_.target);
}

void Proxy::on_bad_request(http::ServerStream& stream, const http::RequestHead& head, int status) {
  const Sender sender(stream.peer(), settings_.trusted_proxies);
  answer({stream, head, false, sender}, status,
         status == 408 ? Cause::kClientTimeout : Cause::kBadRequest);
}

void Proxy::answer(const Incoming& request, int status, Cause cause, const LiveRoute* route) {
  RequestRecord record;
  describe_request(request, loop_.now(), record);
  if (route != nullptr) record.route = &route->label;
  observer_.on_request_start(record);
  record.status = status;
  record.cause = cause;
  record.response_bytes = http::send_reply(request.stream, request.head, status);
  record.response_start = record.end = record.start;
  observer_.on_request_end(record);
}

}  // namespace minke::proxy
