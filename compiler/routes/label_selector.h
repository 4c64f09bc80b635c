#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/objects/objects.h"
#include "runtime/base/result.h"

namespace minke::routes {

// kubectl's -l: "app=web,tier!=db,env in (prod, qa),zone notin (a),canary,!legacy,rank>2".
class LabelSelector {
 public:
  enum class Test { kExists, kAbsent, kIn, kNotIn, kGreater, kLess };

  struct Requirement {
    std::string key;
    Test test = Test::kExists;
    std::vector<std::string> values;
  };

  static Result<LabelSelector> parse(std::string_view text);

  bool matches(const manifest::Object& object) const;

 private:
  std::vector<Requirement> requirements_;
};

}  // namespace minke::routes
