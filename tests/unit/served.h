// What the gateway would do with a table, for comparing it with the naive matcher.
#pragma once

#include "runtime/router/router.h"

namespace minke {

inline Applied served(const Router& router, const format::Route& route, const RequestPath& path) {
  Applied applied;
  apply(decode_action(router.artifact(), route), 0, router.matched(route, path), applied);
  return applied;
}

}  // namespace minke
