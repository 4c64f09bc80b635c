// The search behind every proof: walk some DFAs together over all paths that a request can have,
// and keep the most natural path for each combination of answers. A combination that is not found
// cannot happen.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/automaton/dfa.h"
#include "runtime/artifact/enums.h"

namespace minke::prove {

// The paths that normalisation can produce.
enum class PathSpace : uint8_t {
  kMinke,    // %2F and %25 stay escaped, and a hidden .. is refused.
  kNginx,    // Everything is decoded.
  kShared,   // Those that both read alike.
  kEscaped,  // minke's with %2F or %25, in which nginx finds no dot segment.
};

constexpr PathSpace path_space(Profile profile) {
  return profile == Profile::kIngressNginx ? PathSpace::kNginx : PathSpace::kMinke;
}

bool is_normal(PathSpace space, std::string_view path);

// The target that a client sends for a normal path.
std::string spell(PathSpace space, std::string_view path);

inline constexpr size_t kMaxOperands = 3;

struct Operand {
  const automaton::Dfa* dfa = nullptr;
  bool must_match = false;  // Leave out the paths for which it answers kNoMatch.
  bool after_stem = false;  // It reads only what follows the stem.
};

struct Witness {
  std::array<uint32_t, kMaxOperands> answers{};
  std::string path;
};

// Over the paths that start with `stem`, the most natural first. Nothing if the product of the DFAs
// is past its budget.
std::optional<std::vector<Witness>> find_witnesses(PathSpace space,
                                                   std::initializer_list<Operand> operands,
                                                   std::string_view stem = "");

}  // namespace minke::prove
