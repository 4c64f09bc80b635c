#include "cli/render/diff_formats.h"
#include "cli/render/diff_words.h"
#include "runtime/base/text.h"

namespace minke::cli {

std::string diff_text(const Json& diff, const Painter& paint) {
  std::string text;
  for (const DiffSection& section : sections_of(diff)) {
    text += paint(Style::kBold, section.title) + ": " + section.counts() + "\n";
    std::vector<std::vector<std::string>> cells;
    cells.reserve(section.rows.size());
    for (const auto& [request, before, after, remark] : section.rows) {
      cells.push_back(
          {request, before, "->", remark.empty() ? after : fmt::format("{}  [{}]", after, remark)});
    }
    text += join(align_columns(cells, "  "), "");
    for (const std::string& doubt : section.doubts)
      text += "  " + paint(Style::kYellow, "unproven") + ": " + doubt + "\n";
  }
  const std::string proven = proven_text(diff);
  if (!proven.empty()) text += paint(Style::kGreen, proven) + "\n";
  for (const std::string& line : closing_lines(diff)) text += line + "\n";
  return text;
}

}  // namespace minke::cli
