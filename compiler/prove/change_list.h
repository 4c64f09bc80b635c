// Gathers the requests to one host whose fate changes into one Change for each pair of routes.
#pragma once

#include <map>
#include <set>

#include "compiler/prove/classes.h"
#include "compiler/prove/diff.h"

namespace minke::prove {

// Routes that stand for one written path count as one.
using WrittenPath = std::pair<uint32_t, std::string_view>;
WrittenPath written_path(const Route* route);

class ChangeList {
 public:
  // An escaped path has %2F or %25, and the two tables decode it differently.
  void add(const Request& request, Outcome before, Outcome after, Cause cause, bool is_escaped);

  // Of the ordinary paths, or of the escaped ones.
  std::vector<Change> take(bool escaped, const std::vector<MethodClass>& methods);

 private:
  using Ending = std::tuple<WrittenPath, const Backend*, uint16_t, size_t>;
  using GroupKey = std::tuple<Ending, Ending, uint16_t, Cause, bool>;

  struct Group {
    Change change;
    std::set<std::string> methods;
    bool is_escaped;
  };

  std::vector<Group> groups_;
  std::map<GroupKey, size_t> places_;
};

}  // namespace minke::prove
