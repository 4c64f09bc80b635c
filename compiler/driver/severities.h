#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/diag/finding.h"

namespace minke::driver {

// A repository's own severities, by rule or by group. A rule's entry beats its group's.
class Severities {
 public:
  // Nothing turns it off.
  void set(std::string name, std::optional<Severity> severity) {
    chosen_[std::move(name)] = severity;
  }

  std::optional<Severity> of(std::string_view rule, Group group, Severity usual) const {
    auto found = chosen_.find(rule);
    if (found == chosen_.end()) found = chosen_.find(group_name(group));
    return found != chosen_.end() ? found->second : usual;
  }

 private:
  std::map<std::string, std::optional<Severity>, std::less<>> chosen_;
};

}  // namespace minke::driver
