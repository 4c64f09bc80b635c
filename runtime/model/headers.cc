#include "runtime/model/headers.h"

#include "runtime/base/text.h"

namespace minke {

HeaderEdits::Edit& HeaderEdits::edit_for(std::string_view name) {
  Edit& edit = edits_[to_lower(name)];
  edit.name = name;
  return edit;
}

void HeaderEdits::set(std::string_view name, std::string value) {
  remove(name);
  add(name, std::move(value));
}

void HeaderEdits::add(std::string_view name, std::string value) {
  edit_for(name).added.push_back(std::move(value));
}

void HeaderEdits::remove(std::string_view name) {
  Edit& edit = edit_for(name);
  edit.removes = true;
  edit.added.clear();
}

void HeaderEdits::append(const HeaderEdits& later) {
  for (const auto& [key, edit] : later.edits_) {
    if (edit.removes) remove(edit.name);
    for (const std::string& value : edit.added) add(edit.name, value);
  }
}

Headers HeaderEdits::applied_to(const Headers& headers) const {
  HeaderEdits all;
  for (const Header& header : headers) all.add(header.name, header.value);
  all.append(*this);
  Headers result;
  for (const auto& [name, edit] : all.edits_) {
    if (!edit.added.empty()) result.push_back({name, join(edit.added, ",")});
  }
  return result;
}

}  // namespace minke
