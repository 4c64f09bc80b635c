#include "cli/render/xml.h"

#include <algorithm>
#include <array>

#include "runtime/base/text.h"

namespace minke::cli {

std::string xml_text(std::string_view text) {
  using Escape = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Escape, 6> kEscapes = {{{"&", "&amp;"},
                                               {"<", "&lt;"},
                                               {">", "&gt;"},
                                               {"\"", "&quot;"},
                                               {"\xEF\xBF\xBE", "\\ufffe"},
                                               {"\xEF\xBF\xBF", "\\uffff"}}};
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    const std::string shown = printable(line);
    std::string& escaped = lines.emplace_back();
    for (std::string_view rest = shown; !rest.empty();) {
      const auto* const found = std::ranges::find_if(
          kEscapes, [&](const Escape& escape) { return rest.starts_with(escape.first); });
      escaped += found != kEscapes.end() ? found->second : rest.substr(0, 1);
      rest.remove_prefix(found != kEscapes.end() ? found->first.size() : 1);
    }
  }
  return join(lines, "&#10;");
}

}  // namespace minke::cli
