#include "runtime/server/admin_listener.h"

#include "runtime/http/reply.h"
#include "runtime/proxy/forwarded.h"

namespace minke::server {

AdminListener::AdminListener(std::unique_ptr<net::Loop> loop, Fd socket,
                             const GatewayLimits& limits, size_t max_connections,
                             const proxy::HealthRegistry& health, proxy::Monitor& monitor,
                             std::shared_ptr<const proxy::LoadedTable> table)
    : loop_(std::move(loop)),
      health_(health),
      monitor_(monitor),
      context_{*loop_, limits, *this},
      table_(std::move(table)),
      listener_(
          *loop_, std::move(socket),
          {.has_room = [this, max_connections] { return connections_ < max_connections; },
           .accept = [this](Fd fd, const net::Address& peer) { accept(std::move(fd), peer); }}),
      thread_(*loop_, "minke-admin") {}

void AdminListener::use(std::shared_ptr<const proxy::LoadedTable> table) {
  const std::scoped_lock lock(table_mutex_);
  table_.swap(table);
}

void AdminListener::accept(Fd socket, const net::Address& peer) {
  net::ChannelPtr channel = loop_->driver().adopt(std::move(socket), net::Origin::kAccepted);
  if (!channel) return;
  ++connections_;
  channel->when_destroyed(net::Callback::to<&AdminListener::connection_closed>(this));
  http::serve_http1(context_, std::move(channel), {.socket = peer, .client = peer});
}

void AdminListener::on_request(http::ServerStream& stream, const http::RequestHead& head,
                               bool /*end*/) {
  proxy::AdminResponse response = respond(head);
  response.fields.push_back({"Content-Type", response.content_type});
  stream.send_head(
      {.status = response.status, .fields = response.fields, .length = response.body.size()},
      false);
  stream.send_data(response.body, true);
  stream.release(http::ResetCode::kCancel);
}

void AdminListener::on_bad_request(http::ServerStream& stream, const http::RequestHead& /*head*/,
                                   int status) {
  http::send_reply(stream, {}, status);
}

proxy::AdminResponse AdminListener::respond(const http::RequestHead& head) {
  // Workers dial no address of this listener, but a Service's address may be translated to one.
  if (proxy::gateway_hops(head.fields) > 0) {
    return {.status = 403, .body = "the admin listener is not served through a gateway\n"};
  }
  const std::string_view path = head.target.substr(0, head.target.find('?'));
  const bool ready = ready_;
  if (path == "/livez") return {.status = 200, .body = "ok\n"};
  if (path == "/readyz")
    return {.status = ready ? 200 : 503, .body = ready ? "ok\n" : "stopping\n"};
  std::unique_lock lock(table_mutex_);
  const std::shared_ptr<const proxy::LoadedTable> table = table_;
  lock.unlock();
  return monitor_.on_admin_request(
      {head.method, head.target, head.host, *table, ready, health_.ejected()});
}

}  // namespace minke::server
