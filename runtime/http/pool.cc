#include "runtime/http/pool.h"

namespace minke::http {

ClientStream* Pool::reuse(Version version, ResponseHandler& handler, bool fresh) {
  if (version == Version::kHttp2) {
    for (Pooled* next = http2.front(); next != nullptr; next = http2.after(*next)) {
      if (ClientStream* stream = next->open(handler)) return stream;
    }
  } else if (!fresh && !idle_http1.empty()) {
    // The last one used is the least likely to be stale, and lets the others expire.
    return idle_http1.back()->open(handler);
  }
  return nullptr;
}

ClientStream* Pool::adopt(net::ChannelPtr channel, Version version, ResponseHandler& handler) {
  const auto start = version == Version::kHttp2 ? start_http2_client : start_http1_client;
  return start(*this, std::move(channel)).open(handler);
}

void Pool::close() {
  closed_ = true;
  for (auto* list : {&idle_http1, &http2}) {
    list->for_each([](Pooled& connection) { connection.close_when_idle(); });
  }
}

}  // namespace minke::http
