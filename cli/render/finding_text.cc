#include "cli/render/finding_text.h"

#include <algorithm>

#include "compiler/diag/excerpt.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

std::string shown_code(std::string_view code) {
  std::string spaced;
  for (const char c : code)
    spaced += c == '\t' ? std::string_view("    ") : std::string_view(&c, 1);
  return printable(spaced);
}

// Of a long line, only what is near the marked part is shown.
std::string excerpt_text(const Excerpt& line, uint32_t number, const std::string& margin,
                         Style style, const Painter& paint) {
  const std::string_view before = last_characters(line.before, 60);
  const std::string_view marked = first_characters(line.marked, 100);
  const std::string_view after =
      marked.size() < line.marked.size() ? "" : first_characters(line.after, 60);
  const std::string left = (before.size() < line.before.size() ? "..." : "") + shown_code(before);
  const std::string middle = shown_code(marked);
  const bool is_cut = marked.size() + after.size() < line.marked.size() + line.after.size();
  const std::string bar = paint(Style::kBlue, margin + " |");
  return fmt::format("{}\n{} {}{}{}{}\n{} {}{}\n", bar,
                     paint(Style::kBlue, fmt::format("{:>{}} |", number, margin.size())), left,
                     middle, shown_code(after), is_cut ? "..." : "", bar,
                     std::string(display_width(left), ' '),
                     paint(style, std::string(std::max<size_t>(display_width(middle), 1), '^')));
}

std::vector<std::string> note_lines(const Finding& finding, bool has_excerpt) {
  std::vector<std::string> notes;
  // A line number is of little use in a pipe.
  const bool hard_to_find = !has_excerpt || finding.source->name() == "<stdin>";
  if (hard_to_find && !finding.object.empty()) notes.push_back("in " + finding.object);
  std::ranges::move(remarks_on(finding), std::back_inserter(notes));
  return notes;
}

std::string finding_text(const Finding& finding, Excerpts& excerpts, const Painter& paint) {
  const Style style = finding.severity == Severity::kError     ? Style::kRed
                      : finding.severity == Severity::kWarning ? Style::kYellow
                                                               : Style::kBlue;
  std::string text = fmt::format(
      "{}: {}\n",
      paint(style, fmt::format("{}[{}]", severity_name(finding.severity), finding.rule)),
      paint(Style::kBold, printable(finding.message)));
  const Span span = finding.span;
  const std::string margin(std::max<size_t>(std::to_string(span.line).size(), 2), ' ');
  if (finding.source) {
    text += fmt::format("{}{} {}{}\n", margin, paint(Style::kBlue, "-->"),
                        printable(finding.source->name()),
                        span.line != 0 ? fmt::format(":{}:{}", span.line, span.column) : "");
  }
  const bool has_excerpt =
      finding.source && finding.quote_source && !finding.source->line(span.line).empty();
  if (has_excerpt)
    text += excerpt_text(excerpts.at(*finding.source, span), span.line, margin, style, paint);
  for (const std::string& note : note_lines(finding, has_excerpt)) {
    text += fmt::format("{} {} {}\n", margin, paint(Style::kBlue, "="), printable(note));
  }
  return text;
}

}  // namespace

std::vector<std::string> remarks_on(const Finding& finding) {
  std::vector<std::string> remarks;
  const std::vector<std::string>& names = finding.environments;
  if (!names.empty() && names != std::vector<std::string>{"."})
    remarks.push_back(
        fmt::format("in environment{} {}", names.size() == 1 ? "" : "s", join(names, ", ")));
  if (!finding.helm_template.empty()) remarks.push_back("rendered from " + finding.helm_template);
  remarks.insert(remarks.end(), finding.notes.begin(), finding.notes.end());
  if (!finding.fix.empty()) remarks.push_back("fix: " + finding.fix);
  return remarks;
}

std::string findings_text(std::span<const Finding> findings, const Painter& paint) {
  std::string text;
  Excerpts excerpts;
  for (const Finding& finding : findings) text += finding_text(finding, excerpts, paint) + "\n";
  return text;
}

}  // namespace minke::cli
