#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace minke {

using Json = nlohmann::ordered_json;

// Ends in a newline. Bytes that are not UTF-8 become U+FFFD. An indent of -1 gives one line.
std::string json_text(const Json& value, int indent = 2);

}  // namespace minke
