#include "runtime/observe/metrics/exposition.h"

#include <fmt/format.h>

#include "runtime/observe/output/quote.h"

namespace minke::observe {

std::string label_text(
    std::initializer_list<std::pair<std::string_view, std::string_view>> labels) {
  std::string text;
  for (const auto& [name, value] : labels) {
    if (!text.empty()) text += ',';
    text.append(name).append("=").append(in_quotes(value));
  }
  return text;
}

Exposition& Exposition::family(std::string_view name, std::string_view type,
                               std::string_view help) {
  name_ = name;
  text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  return *this;
}

Exposition& Exposition::sample(uint64_t value, std::string_view labels, std::string_view suffix) {
  return line(fmt::format_int(value).c_str(), labels, suffix);
}

Exposition& Exposition::seconds(double value, std::string_view labels, std::string_view suffix) {
  return line(fmt::format("{}", value), labels, suffix);
}

Exposition& Exposition::line(std::string_view value, std::string_view labels,
                             std::string_view suffix) {
  text_.append(name_).append(suffix);
  if (!labels.empty()) text_.append("{").append(labels) += '}';
  text_.append(" ").append(value) += '\n';
  return *this;
}

}  // namespace minke::observe
