#include "runtime/proxy/proxy.h"

#include "runtime/http/reply.h"
#include "runtime/model/host.h"
#include "runtime/proxy/filters/filter.h"
#include "runtime/proxy/intake.h"

namespace minke::proxy {

Proxy::Proxy(const WorkerContext& context, net::Callback on_close)
    : context_(context),
      on_close_(on_close),
      server_context_{context.loop, context.settings.limits, *this},
      routes_(context_) {}

void Proxy::use(std::shared_ptr<const LoadedTable> table, std::shared_ptr<const Keyring> keyring) {
  keyring_ = std::move(keyring);
  routes_.use(std::move(table), keyring_);
}

bool Proxy::accept(Fd socket, const net::Address& peer, ListenerId listener) {
  net::ChannelPtr channel = context_.loop.driver().adopt(std::move(socket), net::Origin::kAccepted);
  if (!channel) return false;
  context_.shared.capacity.open_client();
  context_.observer.on_connection_open();
  channel->when_destroyed(net::Callback::to<&Proxy::connection_closed>(this));
  net::spawn<Intake>(*this, std::move(channel), peer, listener);
  return true;
}

void Proxy::connection_closed() {
  context_.shared.capacity.close_client();
  context_.observer.on_connection_close();
  on_close_();
}

void Proxy::on_request(http::ServerStream& stream, const http::RequestHead& head, bool end) {
  const Sender sender(stream.peer(), context_.settings.trusted_proxies);
  Incoming request{stream, head, end, sender};
  if (head.target == "*") return answer(request, 200, Cause::kNone);
  const auto host = normalize_host(head.host, host_space_);
  if (host && routes_.table().artifact().details) return receive(request, *host);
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

const RoutePtr& Proxy::take_route(Incoming& request, const format::Route& record) {
  const LoadedTable& table = routes_.table();
  const size_t number = &record - table.artifact().routes.data();
  request.match = table.index.match(number);
  return routes_.for_group(table.index.group_of(number));
}

void Proxy::follow(Incoming& request, const format::Route& record) {
  const RoutePtr& route = take_route(request, record);
  if (route->https_only && !request.sender.used_https(request.head.fields)) {
    return answer(request, 426, Cause::kHttpsRequired, route.get());
  }
  apply(*route->action, 0, routes_.table().router->matched(record, path_), applied_);
  if (applied_.status != 0) {
    return answer(request, applied_.status,
                  record.status != 0 ? Cause::kFixedStatus : Cause::kBadRequest, route.get());
  }
  forward(request, route);
}

void Proxy::forward(const Incoming& request, const RoutePtr& route) {
  if (!route->has_endpoints()) return answer(request, 503, Cause::kNoEndpoint, route.get());
  if (gateway_hops(request.head.fields) >= kMaxGatewayHops) {
    return answer(request, 508, Cause::kLoop, route.get());
  }
  start_exchange(context_, request, route, applied_.target);
}

void Proxy::on_bad_request(http::ServerStream& stream, const http::RequestHead& head, int status) {
  const Sender sender(stream.peer(), context_.settings.trusted_proxies);
  answer({stream, head, false, sender}, status,
         status == 408 ? Cause::kClientTimeout : Cause::kBadRequest);
}

void Proxy::answer(const Incoming& request, int status, Cause cause, const LiveRoute* route) {
  RequestRecord record;
  describe_request(request, context_.loop.now(), record);
  if (route != nullptr) record.route = &route->label;
  context_.observer.on_request_start(record);
  record.status = status;
  record.cause = cause;
  const Filters filters = route != nullptr ? filters_for(*route, request) : Filters();
  http::Fields fields;
  for (const FilterPtr& filter : filters) filter->on_own_answer(fields);
  record.response_bytes = http::send_reply(request.stream, request.head, status, fields);
  record.response_start = record.end = record.start;
  context_.observer.on_request_end(record);
}

}  // namespace minke::proxy
