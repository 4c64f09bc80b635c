#pragma once

#include <string>
#include <string_view>

namespace minke::cli {

// Any bytes as XML text or as an attribute's value. Lines stay lines, and what XML or a terminal
// cannot take becomes a visible escape.
std::string xml_text(std::string_view text);

}  // namespace minke::cli
