#pragma once

#include <compare>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace minke {

struct Header {
  std::string name;
  std::string value;

  auto operator<=>(const Header&) const = default;
};

using Headers = std::vector<Header>;

// The net effect of any sequence of edits to a message's headers. Two sequences that do the same
// to every message compare equal.
class HeaderEdits {
 public:
  struct Edit {
    std::string name;                // As it was last written.
    bool removes = false;            // The message's own values go first.
    std::vector<std::string> added;  // These come after any that stay.

    bool operator==(const Edit& other) const {
      return removes == other.removes && added == other.added;
    }
  };

  void set(std::string_view name, std::string value);
  void add(std::string_view name, std::string value);
  void remove(std::string_view name);

  // Makes the edits of `later` after these.
  void append(const HeaderEdits& later);

  // Each name comes once and in lower case, with its values joined by commas.
  Headers applied_to(const Headers& headers) const;

  // By the name in lower case.
  const std::map<std::string, Edit>& edits() const { return edits_; }

  bool operator==(const HeaderEdits&) const = default;

 private:
  Edit& edit_for(std::string_view name);

  std::map<std::string, Edit> edits_;
};

}  // namespace minke
