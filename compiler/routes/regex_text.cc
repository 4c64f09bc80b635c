#include "compiler/routes/regex_text.h"

#include "runtime/base/text.h"

namespace minke::routes {

bool has_regex_syntax(std::string_view text) {
  return text.find_first_of(R"(\.+*?()|[]{}^$)") != std::string_view::npos;
}

std::string literal_prefix(std::string_view regex) {
  std::string prefix;
  for (size_t i = regex.starts_with('^') ? 1 : 0; i < regex.size(); ++i) {
    if (regex[i] == '\\' && i + 1 < regex.size() && !is_alnum(regex[i + 1])) {
      prefix += regex[++i];
    } else if (!has_regex_syntax(regex.substr(i, 1))) {
      prefix += regex[i];
    } else {
      const bool last_is_optional = std::string_view("*?{").contains(regex[i]);
      if (last_is_optional && !prefix.empty()) prefix.pop_back();
      break;
    }
  }
  return prefix;
}

std::string quote_meta(std::string_view literal) {
  std::string regex;
  for (const char& c : literal) {
    if (has_regex_syntax({&c, 1})) regex += '\\';
    regex += c;
  }
  return regex;
}

}  // namespace minke::routes
