// The parts of Go's standard library whose behaviour shows in Traefik's routing.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace re2 {
class RE2;
}

namespace minke::traefik {

// As package regexp reads one: over UTF-8, and not anchored.
class GoRegex {
 public:
  static Result<GoRegex> compile(std::string_view text);

  // False if it is too large for RE2, though Go may read it. Then nothing else may be asked.
  bool is_usable() const;

  bool matches(std::string_view text) const;
  std::optional<std::string_view> first_match(std::string_view text) const;
  std::string replace_all(std::string_view text, std::string_view replacement) const;

  // The same for a route's pattern or condition, which is anchored at its start.
  std::string anchored() const;

 private:
  std::shared_ptr<const re2::RE2> re2_;
};

// What starts at a dollar in a replacement: $1, ${name} or $name.
struct GroupReference {
  std::string_view name;  // Empty if the dollar stands for itself.
  size_t length = 1;
};
GroupReference group_reference_at(std::string_view text);

// As the verb %q does.
std::string go_quoted(std::string_view text);

// The path of a net/url URL, which has two forms that need not agree.
struct UrlPath {
  std::string decoded;
  std::string raw;  // Empty if it is the default spelling of `decoded`.

  static UrlPath from_escaped(std::string_view escaped);

  std::string escaped() const;

  // Merges slashes and resolves dot segments, as JoinPath does.
  void clean();
};

bool has_broken_escape(std::string_view text);

// Whether net/url leaves this spelling of a path as it is.
bool is_valid_spelling(std::string_view path);

}  // namespace minke::traefik
