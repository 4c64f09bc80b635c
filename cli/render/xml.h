#pragma once

#include <string>
#include <string_view>

namespace minke::cli {

// Any bytes as XML text or as an attribute's value. Lines stay lines, and what XML or a terminal
// cannot take becomes a visible escape.
std::string xml_text(std::string_view text);

struct JunitCounts {
  size_t tests = 0;
  size_t failures = 0;
  size_t skipped = 0;
};

// A report with one suite, around its <testcase> elements.
std::string junit_document(std::string_view name, JunitCounts counts, std::string_view body);

}  // namespace minke::cli
