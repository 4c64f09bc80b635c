#include "runtime/base/json.h"

#include "runtime/base/text.h"

namespace minke {

std::string json_text(const Json& value, int indent) {
  const std::string dumped =
      value.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  // JSON also allows DEL, C1 controls and marks that reorder text, which a terminal would act on.
  // `printable` spells all but the first as JSON does.
  std::string text;
  text.reserve(dumped.size() + 1);
  for (std::string_view line : split(dumped, '\n')) {
    for (size_t at = 0; (at = line.find('\x7f')) != std::string_view::npos;) {
      text += printable(line.substr(0, at)) + "\\u007f";
      line.remove_prefix(at + 1);
    }
    text += printable(line);
    text += '\n';
  }
  return text;
}

}  // namespace minke
