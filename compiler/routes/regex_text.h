// What a regex's text shows without parsing it.
#pragma once

#include <string>
#include <string_view>

namespace minke::routes {

bool has_regex_syntax(std::string_view text);

// The plain text that every match of a regex would start with, as far as a broken one can tell.
std::string literal_prefix(std::string_view regex);

// A regex for just this text, spelt as Go's QuoteMeta spells it.
std::string quote_meta(std::string_view literal);

}  // namespace minke::routes
