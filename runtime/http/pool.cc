#include "runtime/http/pool.h"

#include <cerrno>

#include "runtime/net/socket.h"

namespace minke::http {

ClientStream* Pool::open(Version version, ResponseHandler& handler, bool fresh) {
  if (version == Version::kHttp2) {
    for (Pooled* next = http2.front(); next != nullptr; next = http2.after(*next)) {
      if (ClientStream* stream = next->open(handler)) return stream;
    }
  } else if (!fresh && !idle_http1.empty()) {
    // The last one used is the least likely to be stale, and lets the others expire.
    return idle_http1.back()->open(handler);
  }
  net::ChannelPtr channel = connect();
  if (!channel) return nullptr;
  const auto start = version == Version::kHttp2 ? start_http2_client : start_http1_client;
  return start(*this, std::move(channel)).open(handler);
}

net::ChannelPtr Pool::connect() {
  Fd socket = net::dial(address);
  const auto lacks_descriptor = [&] { return !socket && (errno == EMFILE || errno == ENFILE); };
  starved_ = lacks_descriptor();
  if (starved_ && loop.evict_one()) {
    socket = net::dial(address);
    starved_ = lacks_descriptor();
  }
  return socket ? loop.driver().adopt(std::move(socket), net::Origin::kDialled) : nullptr;
}

void Pool::close() {
  closed_ = true;
  for (auto* list : {&idle_http1, &http2}) {
    list->for_each([](Pooled& connection) { connection.close_when_idle(); });
  }
}

}  // namespace minke::http
