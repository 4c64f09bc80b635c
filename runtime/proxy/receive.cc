// A request's way through a table with listeners, up to where it is answered or forwarded: its
// listener, its route, the route's share, and then the action.
#include "runtime/proxy/filters/filter.h"
#include "runtime/proxy/proxy.h"
#include "runtime/proxy/received_request.h"

namespace minke::proxy {

void Proxy::receive(Incoming& request, std::string_view host) {
  const Router& router = *routes_.table().router;
  const http::Peer& peer = request.stream.peer();
  const Reception reception =
      router.listeners().receive(peer.port, peer.tls, host, peer.server_name);
  if (reception.status != 0) return answer(request, reception.status, Cause::kNoRoute);
  if (reception.listener == nullptr || reception.stream != nullptr ||
      !tls::passes(keyring_->listeners[router.number_of(*reception.listener)].clients,
                   peer.client_proof.get())) {
    // The connection is older than the table, which would not take it for HTTP, or from this
    // client.
    request.stream.connection().closing = true;
    return answer(request, 421, Cause::kNoRoute);
  }
  const auto refuse = [&](int status, Cause cause) {
    answer(request, status, cause, routes_.unrouted(router.number_of(*reception.listener)).get());
  };
  if (path_.assign(request.head.target) != PathFault::kNone) return refuse(400, Cause::kBadRequest);
  const format::Route* record =
      router.find(*reception.listener, host, path_, ReceivedRequest(request.head, peer.tls));
  if (record == nullptr) return refuse(router.no_route_status(), Cause::kNoRoute);
  MatchedRequest matched = router.matched(*record, path_);
  matched.host = host;
  carry_out(request, draw(take_route(request, *record)), matched);
}

void Proxy::carry_out(const Incoming& request, const RoutePtr& route, MatchedRequest matched) {
  if (route->filters && route->filters->cors &&
      is_preflight(ReceivedRequest(request.head, request.stream.peer().tls)))
    return answer_bodiless(request, 204, *route);
  apply(*route->action, route->share, matched, applied_);
  if (applied_.backend) return forward(request, route);
  if (applied_.location.empty())
    return answer(request, applied_.status,
                  applied_.status == 400 ? Cause::kBadRequest : Cause::kFixedStatus, route.get());
  // With no host before it, a client would take the start of the path for one.
  if (matched.host.empty() &&
      std::get<Redirect>(*route->action).location.uses(Template::Part::kHost))
    return answer(request, 400, Cause::kBadRequest, route.get());
  answer_bodiless(request, applied_.status, *route);
}

// With a redirect, or to a preflight.
void Proxy::answer_bodiless(const Incoming& request, int status, const LiveRoute& route) {
  RequestRecord record;
  describe_request(request, context_.loop.now(), record);
  record.route = &route.label;
  context_.observer.on_request_start(record);

  const Filters filters = filters_for(route, request);
  http::ResponseHead head{.status = status, .length = 0};
  http::Fields fields;
  if (status == 204) {
    for (const FilterPtr& filter : filters) filter->on_own_answer(fields);
  } else {
    record.location = applied_.location;
    fields.push_back({"Location", record.location});
    for (const FilterPtr& filter : filters) filter->on_response_head(head, fields);
  }
  head.fields = fields;
  request.stream.send_head(head, true);
  request.stream.release(http::ResetCode::kCancel);

  record.status = status;
  record.response_start = record.end = record.start;
  context_.observer.on_request_end(record);
}

}  // namespace minke::proxy
