// From a tool's output back to the files that people edit.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/diag/finding.h"
#include "compiler/repository/plan.h"
#include "compiler/yaml/tree.h"

namespace minke::repository {

// The template of a document that Helm printed. Empty for any other.
std::string_view template_of(std::string_view document);

// Such a document is large and makes no route, so it is never parsed.
bool is_crd(std::string_view document);

// Finds the base or the template that each rendered object was made from.
class Origins {
 public:
  explicit Origins(const Plan& plan) : plan_(plan) {}

  // Gives that file, and moves each span to the nearest place in it.
  SourcePtr place(manifest::Node& object, std::string_view text);

 private:
  struct Written {
    SourcePtr source;
    manifest::Tree tree;
  };

  const Written* find_written(const manifest::Node& object);

  const Plan& plan_;
  bool is_indexed_ = false;
  std::multimap<std::string, Written, std::less<>> by_kind_;
};

// The value at a field such as "spec.rules[0].host", or else the nearest that holds it.
const manifest::Node* node_at(const manifest::Node& object, std::string_view field);

// If the finding's value is not written where it points, moves it to the patch or the values that
// hold it. `object` has been placed.
void move_to_editor(Finding& finding, const manifest::Node& object,
                    const std::vector<Place>& editors);

}  // namespace minke::repository
