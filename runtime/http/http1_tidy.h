#pragma once

#include <string_view>

namespace minke::http {

// Rewrites a sloppy response head, or trailers, for the strict parser: each line ends in CRLF, no
// blank comes before a field's colon, and equal lengths are stated once. Any other fault stays in.
// The result lasts until this thread next calls this.
std::string_view tidy_head(std::string_view lines);

}  // namespace minke::http
