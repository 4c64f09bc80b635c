// One HTTP request of our own, to a trace collector or to a gateway. It blocks: never call it on a
// worker.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/fetch/connection.h"
#include "runtime/fetch/url.h"

namespace minke::fetch {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Call {
  std::string_view method = "GET";
  Url url;
  Headers headers;
  std::string_view body;
  Trust trust;                                // For https. Null means the system's.
  std::chrono::milliseconds timeout{10'000};  // For the whole exchange.
  std::function<bool()> cancelled;            // Asked often, if it is set.
  size_t max_answer_bytes = 1 << 20;
  std::optional<HostPort> address;  // To connect to, in place of the URL's server.
  bool wants_body = true;
};

struct Answer {
  int status = 0;
  std::string retry_after;
  std::string body;
  Headers headers;
};

// Any status is a success. Redirects are not followed.
Result<Answer> perform(const Call& call);

}  // namespace minke::fetch
