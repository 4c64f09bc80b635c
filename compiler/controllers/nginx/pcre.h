// nginx's regexes are PCRE, and ours are RE2's.
#pragma once

#include <string>
#include <string_view>

namespace minke::nginx {

struct LocationRegex {
  enum class Reading {
    kExact,
    kUnknown,  // PCRE may read what RE2 cannot. `pattern` matches all that it could, and more.
    kBroken,   // Neither can read it. `pattern` is as for kUnknown.
  };

  Reading reading = Reading::kExact;
  std::string pattern;  // A route's pattern for `location ~* "^TEXT"`.
  std::string groups;   // The regex of `rewrite "(?i)TEXT"`, which is not anchored.
  std::string error;
};

LocationRegex translate_location(std::string_view text);

// Those that capture.
size_t count_groups(std::string_view pcre);

// The same regex in RE2's spelling, where the two differ.
std::string respell(std::string_view pcre);

}  // namespace minke::nginx
