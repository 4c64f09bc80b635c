// What the gateway would do with a table, for comparing it with the naive matcher.
#pragma once

#include "runtime/model/host.h"
#include "runtime/model/request_view.h"
#include "runtime/router/router.h"

namespace minke {

// Null if no route takes it.
inline const format::Route* routed(const Router& router, const Request& request,
                                   const RequestPath& path) {
  std::string scratch;
  const auto host = normalize_host(request.authority, scratch);
  if (!host) return nullptr;
  if (!router.artifact().details) return router.find(*host, request.method, path);
  const Reception reception =
      router.listeners().receive(request.connects_to(), request.https, *host, *host);
  if (reception.listener == nullptr || reception.stream != nullptr) return nullptr;
  return router.find(*reception.listener, *host, path, DescribedRequest(request));
}

// By its main share.
inline Applied served(const Router& router, const format::Route& route, const RequestPath& path) {
  const Action action = decode_action(router.artifact(), route);
  const auto* forward = std::get_if<Forward>(&action);
  Applied applied;
  apply(action, forward != nullptr ? forward->main_share() : 0, router.matched(route, path),
        applied);
  applied.reason = {};  // It lies in the action.
  return applied;
}

}  // namespace minke
