#include "compiler/routes/go_values.h"

#include "compiler/objects/words.h"
#include "runtime/base/text.h"

namespace minke::routes {

std::optional<bool> parse_go_bool(std::string_view text) {
  if (has_word("1 t T true True TRUE", text)) return true;
  return has_word("0 f F false False FALSE", text) ? std::optional(false) : std::nullopt;
}

std::optional<int64_t> parse_go_integer(std::string_view text) {
  const bool has_plus = text.size() > 1 && text[0] == '+' && is_digit(text[1]);
  return parse_integer<int64_t>(text.substr(has_plus ? 1 : 0));
}

}  // namespace minke::routes
