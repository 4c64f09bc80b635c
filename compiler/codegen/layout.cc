#include "compiler/codegen/layout.h"

#include <algorithm>

namespace minke::codegen {
namespace {

constexpr size_t kStepsPerPiece = 250;

std::vector<uint32_t> successors(const std::vector<automaton::Step>& steps, uint32_t step) {
  std::vector<uint32_t> found;
  for (const auto& [first, last, exit] : steps[step].branches) {
    if (!exit.is_answer && !is_byte_loop(steps[step], step, exit)) found.push_back(exit.value);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

enum class Role : uint8_t { kInner, kJoin, kCut };

std::vector<Role> find_joins(const std::vector<automaton::Step>& steps) {
  std::vector<Role> roles(steps.size(), Role::kInner);
  std::vector<bool> reached(steps.size());
  for (uint32_t step = 0; step < steps.size(); ++step) {
    for (const uint32_t next : successors(steps, step)) {
      if (reached[next]) roles[next] = Role::kJoin;
      reached[next] = true;
    }
  }
  roles[0] = Role::kCut;
  return roles;
}

// Cuts off the largest branches of trees that are too large, and returns the size of what is left
// below each step. A step with one predecessor has a higher number than it.
std::vector<size_t> cut_trees(const std::vector<automaton::Step>& steps, std::vector<Role>& roles) {
  std::vector<size_t> sizes(steps.size(), 1);
  for (uint32_t step = steps.size(); step-- > 0;) {
    std::vector<uint32_t> children = successors(steps, step);
    std::erase_if(children, [&](uint32_t child) { return roles[child] != Role::kInner; });
    std::ranges::stable_sort(children, {}, [&](uint32_t child) { return sizes[child]; });
    for (const uint32_t child : children) {
      if (sizes[step] + sizes[child] > kStepsPerPiece) {
        roles[child] = Role::kCut;
      } else {
        sizes[step] += sizes[child];
      }
    }
  }
  return sizes;
}

}  // namespace

Layout lay_out(const std::vector<automaton::Step>& steps) {
  std::vector<Role> roles = find_joins(steps);
  const std::vector<size_t> sizes = cut_trees(steps, roles);
  Layout layout;
  layout.function_of_step.resize(steps.size());
  size_t filled = 0;
  for (uint32_t step = 0; step < steps.size(); ++step) {
    if (roles[step] == Role::kInner) continue;
    if (roles[step] == Role::kCut || filled + sizes[step] > kStepsPerPiece) {
      layout.pieces.emplace_back();
      filled = 0;
    }
    filled += sizes[step];
    layout.function_of_step[step] = FunctionRef{static_cast<uint32_t>(layout.pieces.size() - 1),
                                                static_cast<uint32_t>(layout.pieces.back().size())};
    layout.pieces.back().push_back(step);
  }
  return layout;
}

}  // namespace minke::codegen
