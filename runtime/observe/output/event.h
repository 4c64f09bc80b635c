#pragma once

#include <string>
#include <string_view>

#include "runtime/observe/trace/context.h"
#include "runtime/proxy/observer.h"

namespace minke::observe {

// A request, one of its tries or a relayed connection, copied so that another thread can write it
// out. An Event is filled again and again, and keeps its memory.
class Event {
 public:
  enum class Kind : uint8_t { kRequest, kTry, kRelay };

  static constexpr size_t kMaxTargetBytes = 2048;
  static constexpr size_t kMaxTextBytes =
      proxy::RouteMatch::kMaxTextBytes;  // For each of the others.

  Event() = default;
  Event(const Event&) = delete;  // Its views lead into itself.

  // For a try, `host` and `target` are what the backend was sent.
  void assign(Kind as, const proxy::RequestRecord& request, const TraceContext& context,
              std::string_view state = "");
  void assign(const proxy::RelayRecord& relay);

  std::string_view path() const { return target.substr(0, target.find('?')); }

  // Without its "?", and without the values of parameters that are known to be credentials.
  std::string query() const;

  Kind kind = Kind::kRequest;
  std::string_view method, host, target, user_agent, trace_state;
  std::string_view object, route_path, backend, listener, conditions, share;
  std::string_view location;  // Of a redirect, without its query, which is the request's.
  http::Version version = http::Version::kHttp11;
  bool tls = false;
  net::Address peer, client;
  uint32_t tries = 0;
  proxy::Try last_try;
  int status = 0;
  proxy::Cause cause = proxy::Cause::kNone;
  uint64_t request_bytes = 0, response_bytes = 0;
  net::Time start, response_start, end;
  TraceContext trace;

 private:
  template <typename Record>
  void assign_common(const Record& record);
  void own_text();

  std::string text_;
};

}  // namespace minke::observe
