// What a route asks of a request, besides its host and its path.
#pragma once

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "runtime/model/regex_cache.h"
#include "runtime/model/request.h"

namespace minke {

struct Attribute {
  // The numbers are stored in artifacts.
  enum class Source : uint8_t { kMethod, kScheme, kHeader, kQuery, kCookie };

  Source source = Source::kMethod;
  std::string name;  // Of a header, in lower case; of a query parameter or a cookie, as written.

  auto operator<=>(const Attribute&) const = default;
};

struct OneOf {
  std::vector<std::string> values;  // Sorted.

  auto operator<=>(const OneOf&) const = default;
};

// Like a path's regex, it is anchored at the start of the value and open at its end.
struct RegexText {
  std::string text;
  std::string written;  // For reports, if it differs.

  bool operator==(const RegexText& other) const { return text == other.text; }
};

// It never holds for a request that lacks the attribute.
struct Condition {
  Attribute on;
  std::variant<OneOf, RegexText> test;

  bool operator==(const Condition&) const = default;
};

// All of them must hold. A choice between conditions is several routes.
using Conditions = std::vector<Condition>;

Condition method_is(std::vector<std::string> methods);
Condition scheme_is(std::string scheme);
Condition header_is(std::string_view name, std::string value);

// A repeated header's values are joined by commas. Of a repeated parameter or cookie, the first
// counts. A parameter's name and value are percent-decoded.
std::optional<std::string> value_of(const Attribute& attribute, const Request& request);

bool holds(const Condition& condition, const std::optional<std::string>& value,
           const RegexCache& regexes);

// The first of the conditions that does not hold, or null.
const Condition* first_unmet(const Conditions& conditions, const Request& request,
                             const RegexCache& regexes);

// The methods that the conditions allow, sorted. Empty: any.
std::span<const std::string> methods_of(const Conditions& conditions);

// "header x-version: 2", or "query id matching \d+$".
std::string describe(const Condition& condition);

}  // namespace minke
