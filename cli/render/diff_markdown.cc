#include "cli/render/diff_formats.h"
#include "cli/render/diff_words.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {

// Inside a code span nothing is markup, a link or a mention. Only a backtick and a table's bars
// still count, and renderers disagree about a bar that follows a backslash.
std::string markdown_code(std::string_view text, bool in_table) {
  std::string body;
  for (const char c : text) {
    const bool is_bar = c == '|' && in_table;
    body += c == '`'                         ? "\\x60"
            : is_bar && body.ends_with('\\') ? "\\x7c"
            : is_bar                         ? "\\|"
                                             : std::string(1, c);
  }
  return body.empty() ? "" : "`" + body + "`";
}

namespace {

std::vector<std::string> markdown_lines(const DiffSection& section) {
  std::vector<std::string> lines = {
      fmt::format("\n#### {}: {}\n\n", markdown_code(section.title), section.counts())};
  if (!section.rows.empty())
    lines.emplace_back("| example | before | after |\n| --- | --- | --- |\n");
  for (const auto& [request, before, after, remark] : section.rows) {
    lines.push_back(fmt::format("| {}{} | {} | {} |\n", markdown_code(request, true),
                                remark.empty() ? "" : " (" + markdown_code(remark, true) + ")",
                                markdown_code(before, true), markdown_code(after, true)));
  }
  if (!section.rows.empty() && !section.doubts.empty()) lines.emplace_back("\n");
  for (const std::string& doubt : section.doubts)
    lines.push_back("- **unproven**: " + markdown_code(doubt) + "\n");
  return lines;
}

}  // namespace

std::string diff_markdown(const Json& diff, size_t max_bytes) {
  const size_t changes = diff.at("changes").size() + diff.at("settings").size(),
               doubts = diff.at("unproven").size();
  std::string text = fmt::format("### Routing: {}{}\n", plural(changes, "change"),
                                 doubts == 0 ? "" : fmt::format(", {} unproven", doubts));
  bool is_cut = false;
  for (const DiffSection& section : sections_of(diff)) {
    for (const std::string& line : markdown_lines(section)) {
      is_cut |= text.size() + line.size() > max_bytes;
      if (!is_cut) text += line;
    }
  }
  if (is_cut)
    text += "\n**The rest is too long for a comment.** `minke diff` prints it all as text.\n";
  const std::string proven = proven_text(diff);
  if (!proven.empty()) text += "\n" + proven + "\n";
  for (const std::string& line : closing_lines(diff)) {
    if (text.size() + line.size() <= max_bytes) text += "\n" + markdown_code(line) + "\n";
  }
  return text;
}

}  // namespace minke::cli
