#include "compiler/lint/suppression.h"

#include <algorithm>

#include "compiler/diag/excerpt.h"
#include "compiler/routes/annotations.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

// A line that is neither blank nor a comment.
struct CodeLine {
  uint32_t number = 0;
  size_t indent = 0;
  bool is_item = false;
  bool is_separator = false;
  uint32_t block_end = 0;  // The last line of what is nested under it.
  uint32_t document_end = 0;

  bool holds(const CodeLine& later) const {
    return !later.is_separator &&
           (later.indent > indent || (later.indent == indent && later.is_item && !is_item));
  }
};

std::vector<CodeLine> find_code_lines(const std::vector<std::string_view>& lines) {
  std::vector<CodeLine> code;
  for (uint32_t i = 0; i < lines.size(); ++i) {
    const std::string_view text = trim(lines[i]);
    if (text.empty() || text.starts_with('#')) continue;
    code.push_back({i + 1, lines[i].find_first_not_of(" \t"), text == "-" || text.starts_with("- "),
                    lines[i].starts_with("---"), i + 1, i + 1});
  }
  return code;
}

// Backwards, so that a block ends where the last of its children does.
void find_ends(std::vector<CodeLine>& code) {
  std::vector<const CodeLine*> later;
  for (size_t i = code.size(); i-- > 0; later.push_back(&code[i])) {
    for (; !later.empty() && code[i].holds(*later.back()); later.pop_back())
      code[i].block_end = later.back()->block_end;
    if (i + 1 < code.size() && !code[i + 1].is_separator)
      code[i].document_end = code[i + 1].document_end;
  }
}

// Its own line or the next, with all that is nested there. Above a document's first line, all of
// it.
void set_cover(IgnoreComment& comment, const std::vector<CodeLine>& code) {
  const auto next = std::ranges::lower_bound(code, comment.span.line, {}, &CodeLine::number);
  if (next == code.end()) return;
  const bool heads_document =
      next->number > comment.span.line && (next == code.begin() || next[-1].is_separator);
  comment.first_line = next->number;
  comment.last_line = heads_document || next->is_separator ? next->document_end : next->block_end;
}

// What follows "# minke: ignore", with `start` at the "#".
std::optional<std::string_view> find_directive(std::string_view line, size_t& start) {
  for (start = line.find('#'); start != kNowhere; start = line.find('#', start + 1)) {
    if (start > 0 && line[start - 1] != ' ' && line[start - 1] != '\t') continue;
    std::string_view rest =
        line.substr(std::min(line.find_first_not_of(' ', start + 1), line.size()));
    if (take_prefix(rest, "minke:") && rest.starts_with(kIgnoreName))
      return rest.substr(kIgnoreName.size());
  }
  return std::nullopt;
}

bool annotation_names(const manifest::Object& object, const Finding& finding) {
  const manifest::Entry* annotation = routes::own_annotation(object, kIgnoreName);
  return annotation != nullptr &&
         std::ranges::any_of(suppressed_names(annotation->value.value), [&](auto name) {
           return name == finding.rule || name == group_name(finding.group);
         });
}

}  // namespace

std::vector<std::string_view> suppressed_names(std::string_view list) {
  std::vector<std::string_view> names;
  for (std::string_view rest = list.substr(0, std::min(list.find("--"), list.find('#')));
       !rest.empty();) {
    const size_t end = std::min(rest.find_first_of(", \t\r\n"), rest.size());
    if (end > 0) names.push_back(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return names;
}

std::vector<IgnoreComment> find_ignore_comments(const Source& source) {
  if (!source.text().contains('#') || !source.text().contains("minke:")) return {};
  const std::vector<std::string_view> lines = split(source.text(), '\n');
  std::vector<CodeLine> code = find_code_lines(lines);
  find_ends(code);
  std::vector<IgnoreComment> comments;
  for (uint32_t i = 0; i < lines.size(); ++i) {
    size_t start = 0;
    auto rest = find_directive(lines[i], start);
    if (!rest) continue;
    IgnoreComment& comment = comments.emplace_back();
    comment.span = {i + 1, count_characters(lines[i].substr(0, start)) + 1,
                    count_characters(trim(lines[i].substr(start)))};
    if (take_prefix(*rest, "-file")) {
      comment.last_line = lines.size();
    } else {
      set_cover(comment, code);
    }
    comment.names = suppressed_names(*rest);
  }
  return comments;
}

const Suppressions::Ranges& Suppressions::ranges_of(const Source& source) {
  const auto [entry, is_new] = ranges_.try_emplace(&source);
  if (!is_new) return entry->second;
  for (const IgnoreComment& comment : find_ignore_comments(source)) {
    for (const std::string_view name : comment.names) {
      uint32_t& last = entry->second[name][comment.first_line];
      last = std::max(last, comment.last_line);
    }
  }
  for (auto& [name, ends] : entry->second) {
    uint32_t furthest = 0;
    for (auto& [first, last] : ends) last = furthest = std::max(furthest, last);
  }
  return entry->second;
}

bool Suppressions::covers(const Finding& finding, const manifest::Object* object) {
  if (object != nullptr && annotation_names(*object, finding)) return true;
  if (!finding.source) return false;
  const Ranges& ranges = ranges_of(*finding.source);
  const auto covered_as = [&](std::string_view name) {
    const auto ends = ranges.find(name);
    if (ends == ranges.end()) return false;
    const auto after = ends->second.upper_bound(finding.span.line);
    return after != ends->second.begin() && std::prev(after)->second >= finding.span.line;
  };
  return covered_as(finding.rule) || covered_as(group_name(finding.group));
}

}  // namespace minke::lint
