#pragma once

#include "runtime/net/loop.h"
#include "runtime/proxy/route_cache.h"

namespace minke::proxy {

// A route's two timeouts: for the whole request, and for each call to its backend. Unlike the
// gateway's own, progress does not set them back.
class Deadlines {
 public:
  // Null if the route has neither.
  static std::unique_ptr<Deadlines> start(const FilterSettings& settings, net::Loop& loop,
                                          net::Callback on_request, net::Callback on_call) {
    if (settings.request_timeout + settings.call_timeout == net::Duration()) return nullptr;
    return std::make_unique<Deadlines>(settings, loop, on_request, on_call);
  }

  Deadlines(const FilterSettings& settings, net::Loop& loop, net::Callback on_request,
            net::Callback on_call)
      : call_timeout_(settings.call_timeout),
        request_(loop.timers(), on_request),
        call_(loop.timers(), on_call) {
    if (settings.request_timeout != net::Duration()) request_.start(settings.request_timeout);
    start_call();
  }

  void start_call() {
    if (call_timeout_ != net::Duration()) call_.start(call_timeout_);
  }

  void stop() {
    call_timeout_ = {};
    request_.stop();
    call_.stop();
  }

 private:
  net::Duration call_timeout_;
  net::Timer request_, call_;
};

}  // namespace minke::proxy
