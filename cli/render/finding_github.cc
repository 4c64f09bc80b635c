// GitHub Actions' workflow commands, one to a line.
#include <fmt/core.h>

#include <array>

#include "cli/render/finding_formats.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

std::string escape_command(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text)
    escaped +=
        special.contains(c) ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  return escaped;
}

std::string place_properties(const Finding& finding) {
  if (!finding.source) return "";
  std::string text =
      fmt::format("file={},", escape_command(printable(repository_path(finding)), "%:,"));
  const Span span = finding.span;
  if (span.line == 0) return text;
  return text + fmt::format("line={0},endLine={0},col={1},endColumn={2},", span.line, span.column,
                            span.column + span.length);
}

}  // namespace

std::string findings_github(Findings findings, const UnreadList& unread) {
  constexpr std::array kCommands = {"notice", "warning", "error"};
  std::string text;
  for (const Finding& finding : findings) {
    text += fmt::format("::{} {}title=minke {}::{}\n",
                        kCommands[static_cast<size_t>(finding.severity)], place_properties(finding),
                        finding.rule, escape_command(full_message(finding, "\n"), "%\n"));
  }
  // GitHub shows only ten notices for a step, so this is one.
  if (!unread.empty())
    text +=
        fmt::format("::notice title=minke not-read::{}\n", escape_command(unread.summary(), "%"));
  return text;
}

}  // namespace minke::cli
