// What `minke routes` prints. The other forms are made from the JSON, so that all say the same.
#pragma once

#include <string>
#include <vector>

#include "cli/core/terminal.h"
#include "compiler/prove/reach.h"
#include "runtime/base/json_fwd.h"

namespace minke::cli {

// Of every set and stream, or only of those for these normalised hosts.
Json routes_json(const Table& table, const prove::Reachability& reach,
                 const std::vector<std::string>& hosts);

std::string routes_text(const Json& listing, const Painter& paint);
std::string routes_dot(const Json& listing);
std::string routes_mermaid(const Json& listing);

// Where a listed route sends its requests: "shop/api:8000", "503" or "301 to https://example.com".
std::string destination_text(const Json& route);

// "TCP port 5432", or "TLS passthrough db.example.com".
std::string stream_heading(const Json& stream);

}  // namespace minke::cli
