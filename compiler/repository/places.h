// Places in a repository's files, found by their text. A template cannot be parsed.
#pragma once

#include <memory>
#include <string_view>

#include "compiler/diag/source.h"

namespace minke::repository {

using SourcePtr = std::shared_ptr<const Source>;

struct Place {
  SourcePtr source;
  Span span{1, 1, 0};
};

// Where `text` first stands as a whole value, from `from` on. Line 0 if it does not.
Span find_value(const Place& from, std::string_view text, std::string_view key = "");

// The same, but `from` itself if it does not.
Place place_of(const Place& from, std::string_view text);

}  // namespace minke::repository
