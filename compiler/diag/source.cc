#include "compiler/diag/source.h"

namespace minke {

std::string_view Source::line(uint32_t number) const {
  std::call_once(indexed_, [this] {
    line_starts_.push_back(0);
    for (size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) {
      line_starts_.push_back(++at);
    }
  });
  if (number == 0 || number > line_starts_.size()) return {};
  const size_t start = line_starts_[number - 1];
  const size_t end = number < line_starts_.size() ? line_starts_[number] - 1 : text_.size();
  std::string_view found = text().substr(start, end - start);
  if (found.ends_with('\r')) found.remove_suffix(1);
  return found;
}

}  // namespace minke
