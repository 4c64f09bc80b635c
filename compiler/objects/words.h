// Lists that are written as one text, as in annotations and in tables of names.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace minke {

// `words` has spaces between them.
bool has_word(std::string_view words, std::string_view word);

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);

// The items between the commas, without the spaces around them. Empty ones are left out.
std::vector<std::string> comma_items(std::string_view list);

// True if there was any.
bool replace_all(std::string& text, std::string_view part, std::string_view by);

}  // namespace minke
