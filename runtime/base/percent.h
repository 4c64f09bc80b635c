#pragma once

#include <string>
#include <string_view>

namespace minke {

// Escapes every byte but letters, digits and "-._~".
std::string percent_encode(std::string_view text);

// A "%" that starts no escape stands for itself.
std::string percent_decode(std::string_view text);

}  // namespace minke
