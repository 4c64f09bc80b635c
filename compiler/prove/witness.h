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
#include "runtime/model/table.h"

namespace minke::prove {

// The texts that a search goes through.
enum class Space : uint8_t {
  // The paths that normalisation can produce.
  kPaths,         // As minke's: %2F and %25 stay escaped, and a hidden .. is refused.
  kDecodedPaths,  // Everything is decoded.
  kSharedPaths,   // Those that both ways read alike.
  kEscapedPaths,  // minke's with %2F, %25 or a line break, and no dot segment once decoded.

  // The values that a client can send, but for the empty one.
  kHeaderValues,
  kCookieValues,
  kQueryValues,
};

inline Space path_space(const Table& table) {
  return table.semantics->decodes_every_escape ? Space::kDecodedPaths : Space::kPaths;
}

bool is_normal(Space space, std::string_view path);

// The target that a client sends for a normal path.
std::string spell(Space space, std::string_view path);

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
std::optional<std::vector<Witness>> find_witnesses(Space space,
                                                   std::initializer_list<Operand> operands,
                                                   std::string_view stem = "");

}  // namespace minke::prove
