#include "cli/render/finding_text.h"

#include "runtime/base/text.h"

namespace minke::cli {

std::string finding_text(const Finding& finding, const Painter& paint) {
  const Style style = finding.severity == Severity::kError ? Style::kRed : Style::kYellow;
  std::string text = fmt::format("{}: {}\n", paint(style, fmt::format("{}[{}]", severity_name(finding.severity), finding.rule)),
                                 printable(finding.message));
  if (finding.source) {
    text += fmt::format("  --> {}:{}:{}\n", printable(finding.source->name()), finding.span.line, finding.span.column);
  }
  for (const std::string& note : finding.notes) text += fmt::format("   = {}\n", printable(note));
  if (!finding.fix.empty()) text += fmt::format("   = fix: {}\n", printable(finding.fix));
  return text;
}

}  // namespace minke::cli
