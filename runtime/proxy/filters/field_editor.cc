#include "runtime/proxy/filters/field_editor.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::proxy {

void FieldEditor::apply(const HeaderEdits& edits, http::Fields& fields) {
  for (const auto& [key, edit] : edits.edits()) {
    const std::string_view name = edit.name;
    if (edit.removes)
      std::erase_if(fields, [&](const http::HeaderField& field) {
        return equals_ignoring_case(field.name, name);
      });
    for (const std::string& value : edit.added) add(name, value, fields);
  }
}

// Many programs read only one field of a name, so a value joins the last that is there. Cookies are
// no lists with commas.
void FieldEditor::add(std::string_view name, std::string_view value, http::Fields& fields) {
  const auto last = std::find_if(
      fields.rbegin(), fields.rend(),
      [&](const http::HeaderField& field) { return equals_ignoring_case(field.name, name); });
  if (last == fields.rend() || equals_ignoring_case(name, "set-cookie"))
    return fields.push_back({name, value, http::classify(name)});
  std::string& joined = joined_.emplace_front(last->value);
  last->value = joined.append(last->known == http::Known::kCookie ? "; " : ",").append(value);
}

}  // namespace minke::proxy
