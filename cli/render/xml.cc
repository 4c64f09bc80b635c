#include "cli/render/xml.h"

#include <fmt/core.h>

#include "runtime/base/text.h"

namespace minke::cli {

std::string xml_text(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    std::string& escaped = lines.emplace_back();
    for (const char c : printable(line)) {
      escaped += c == '&'   ? "&amp;"
                 : c == '<' ? "&lt;"
                 : c == '>' ? "&gt;"
                 : c == '"' ? "&quot;"
                            : std::string(1, c);
    }
  }
  return join(lines, "&#10;");
}

std::string junit_document(std::string_view name, JunitCounts counts, std::string_view body) {
  const std::string totals = fmt::format(R"(name="{}" tests="{}" failures="{}" errors="0")", name,
                                         counts.tests, counts.failures);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="{1}">
{2}  </testsuite>
</testsuites>
)",
                     totals, counts.skipped, body);
}

}  // namespace minke::cli
