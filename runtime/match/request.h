#pragma once

#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace minke {

// What routing sees of a request that is described and not received.
struct Request {
  std::string method = "GET";
  bool https = false;
  std::string authority;
  std::string target = "/";

  std::string url() const { return (https ? "https://" : "http://") + authority + target; }
};

// The request that a client would send for `url`. Without a scheme it is plain HTTP.
Result<Request> request_for(std::string_view url, std::string_view method = "GET");

}  // namespace minke
