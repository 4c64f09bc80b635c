// The syntax of nginx.conf, in which snippets are written.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace minke::nginx {

struct Directive {
  std::string name;
  std::vector<std::string> arguments;  // Without their quotes.
  std::vector<Directive> block;
};

// Nothing if the text is not a list of whole directives. Blocks of Lua often are not.
std::optional<std::vector<Directive>> parse_directives(std::string_view text);

}  // namespace minke::nginx
