#include "compiler/diag/source.h"

#include <algorithm>

namespace minke {

void Source::conceal(uint32_t first_line, uint32_t last_line) const {
  const std::scoped_lock lock(concealed_mutex_);
  const size_t end = size_t{std::max(first_line, last_line)} + 1;
  if (concealed_.size() < end) concealed_.resize(end);
  std::fill_n(concealed_.begin() + first_line, end - first_line, true);
}

bool Source::is_concealed(uint32_t number) const {
  const std::scoped_lock lock(concealed_mutex_);
  return number < concealed_.size() && concealed_[number];
}

std::string_view Source::line(uint32_t number) const {
  return is_concealed(number) ? std::string_view() : raw_line(number);
}

std::string_view Source::raw_line(uint32_t number) const {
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
