#pragma once

#include <string>
#include <string_view>

#include "runtime/base/host_port.h"
#include "runtime/base/result.h"

namespace minke::fetch {

struct Url {
  bool https = false;
  HostPort server;
  std::string path = "/";
  std::string query;  // With its "?", or empty.

  // The same URL, with `more` after its path. `more` starts with a slash.
  Url beneath(std::string_view more) const;

  // For messages. It leaves out the query, which may hold a key.
  std::string shown() const;
};

// Without a scheme it is plain HTTP.
Result<Url> parse_url(std::string_view text);

}  // namespace minke::fetch
