// Turns lists of patterns into what an artifact stores for them: a DFA table and machine code.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/automaton/split.h"
#include "compiler/codegen/pieces.h"
#include "runtime/base/result.h"
#include "runtime/model/pattern.h"
#include "runtime/model/target.h"

namespace minke::link {

// A set's patterns in order, for one class of method. The answer of a matcher is an index into this
// list. A null entry is a route that takes other methods only.
using MatcherInput = std::vector<const Pattern*>;

struct MachineCode {
  std::string bytes;  // Runs at any address that is a multiple of kCodeAlignment.
};

struct Matcher {
  std::string table;               // As runtime/artifact/dfa_table.h reads it.
  std::vector<uint32_t> fallback;  // Ascending: the routes that the table leaves out.
  std::vector<std::vector<uint32_t>> candidates;  // As automaton::SetDfa::lists.
  std::map<Target, MachineCode> code;
  // What LLVM has yet to compile, so that no later build makes the automaton again. Null if the
  // matcher has all the code that it will get.
  std::shared_ptr<const std::vector<codegen::Piece>> uncompiled;

  // The prefilter of `fallback`, if it has one. `own` holds each member's matcher, or null for RE2.
  std::vector<automaton::Filtered> filtered;
  std::shared_ptr<const Matcher> finder;
  std::vector<std::shared_ptr<const Matcher>> own;
};

// Matchers from earlier builds, so that only a changed set is compiled again.
struct MatcherCache {
  std::string folder;  // Keeps machine code between runs. Empty: memory only.
  std::unordered_map<std::string, std::shared_ptr<const Matcher>> last_build;
};

struct MatcherOptions {
  std::vector<Target> targets;
  // Never run LLVM: a matcher whose code is not in the cache goes without.
  bool cached_code_only = false;
  MatcherCache* cache = nullptr;
  std::function<void(size_t done, size_t total)> progress;
};

// One matcher for each input. Equal inputs share one. `conditional` is empty, or says for each
// input which of its routes may yet turn a request down.
Result<std::vector<std::shared_ptr<const Matcher>>> build_matchers(
    std::span<const MatcherInput> inputs, const MatcherOptions& options,
    std::span<const std::vector<bool>> conditional = {});

}  // namespace minke::link
