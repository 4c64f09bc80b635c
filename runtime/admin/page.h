#pragma once

#include <optional>
#include <string_view>

namespace minke::admin {

struct PageFile {
  std::string_view content_type;
  std::string_view text;
};

// The debug page and what it loads, which are built into the program from page/.
std::optional<PageFile> page_file(std::string_view path);

}  // namespace minke::admin
