#pragma once

#include "runtime/base/json_fwd.h"
#include "runtime/base/result.h"
#include "runtime/fetch/url.h"
#include "runtime/model/request.h"

namespace minke::cli {

// What a running gateway would do with a request. `admin` is its admin listener. The answer is a
// JSON object of bounded size and depth, and nothing more is known of it.
Result<Json> ask_gateway(const fetch::Url& admin, const Request& request);

}  // namespace minke::cli
