// How large an automaton may grow before a regex is left to RE2. Each budget is a constant and a
// multiple of the input's size, so that time and memory stay linear. None is a time: the same input
// must give the same artifact on every machine.
#pragma once

#include <cstddef>

namespace minke::automaton {

// One regex.
inline constexpr size_t kMaxNfaNodes = 20'000;
inline constexpr size_t kRegexStates = 2'000;
inline constexpr size_t kRegexStatesPerNfaNode = 2;
inline constexpr size_t kRegexWork = 4'000'000;  // NFA nodes visited.

// One set. States on the way along a literal path are free.
inline constexpr size_t kSetStates = 20'000;
inline constexpr size_t kSetStatesPerRegexState = 8;
inline constexpr size_t kSetStatesPerLiteral = 16;
inline constexpr size_t kSetWork = 4'000'000;  // Edges of regexes followed.
inline constexpr size_t kSetWorkPerInputState = 64;

// One regex that its set leaves out, to get an automaton of its own. A byte is one of its text.
inline constexpr size_t kOwnStates = 64;
inline constexpr size_t kOwnStatesPerByte = 4;
inline constexpr size_t kMaxLiteral = 32;  // Bytes that a prefilter reads from each of a path's.

// All the proofs of one set that take a route at a time.
inline constexpr size_t kNarrowRivals = 16;        // For one route.
inline constexpr size_t kNarrowWork = 20'000'000;  // Edges followed and routes looked at.
inline constexpr size_t kNarrowWorkPerRoute = 20'000;

// One search through a product of DFAs.
inline constexpr size_t kProofStates = 200'000;
inline constexpr size_t kProofStatesPerState = 16;

// One split of requests by their headers, query parameters and cookies.
inline constexpr size_t kMaxAttributes = 2'000;
inline constexpr size_t kAttributeWork = 20'000'000;  // Rules looked at.

}  // namespace minke::automaton
