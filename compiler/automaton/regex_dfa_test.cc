#include "compiler/automaton/regex_dfa.h"

#include <catch2/catch.hpp>
#include "tests/unit/rounds.h"
#include "tests/unit/samples.h"

namespace minke::automaton {
namespace {

// Thrown together at random, these reach the corners of the syntax.
const std::vector<std::string> kTokens = {
    "a",      "b",       "A",     "/",     "-",       "1",        ".",         "*",
    "+",      "?",       "*?",    "|",     "|",       "(",        "(",         ")",
    ")",      "(?:",     "(?i)",  "(?-i)", "(?i:",    "(?m)",     "(?-s)",     "(?U)",
    "(?P<n>", "^",       "$",     "\\A",   "\\z",     "\\b",      "\\B",       "\\d",
    "\\W",    "\\s",     "\\C",   "\\pL",  "\\p{Lu}", "\\P{^Ll}", "\\Q",       "\\E",
    "\\x41",  "\\x{e9}", "\\101", "\\0",   "\\12",    "\\n",      "\\.",       "\\]",
    "[",      "[^",      "]",     "[ab]",  "[aA]",    "[^a]",     "[:alpha:]", "[[:^digit:]]",
    "{2}",    "{1,}",    "{0,2}", "{0}",   "{",       "}",        "{,2}",      "{01}",
    ",",      "\xe9",    "\xc9",  "\xb5",  "\n",      "_"};

std::string random_text(Sampler& sampler) {
  static const std::string kBytes = "aaabbAB/-1\n_.]{},2\xe9\xc9";
  std::string text;
  for (size_t n = sampler.below(6); n > 0; --n) {
    text += sampler.below(12) == 0 ? static_cast<char>(1 + sampler.below(255))
                                   : kBytes[sampler.below(kBytes.size())];
  }
  return text;
}

TEST_CASE("a regex's DFA agrees with RE2") {
  Sampler sampler(3);
  int readable = 0, modelled = 0;
  for (int round = 0; round < rounds(20'000); ++round) {
    std::string text;
    for (size_t n = 1 + sampler.below(7); n > 0; --n) text += sampler.pick(kTokens);
    CAPTURE(text);
    const auto regex = Regex::compile(text);
    const auto dfa = regex_dfa(text);
    readable += regex.has_value();
    modelled += dfa != nullptr;
    for (int i = dfa ? 60 : 0; i > 0; --i) {
      const std::string path = random_text(sampler);
      if ((dfa->run(path) == 0) != regex.value().matches(path)) FAIL("they differ on " << path);
    }
  }
  CHECK(modelled > readable * 0.99);
}

TEST_CASE("long counted repetitions fit the budget") {
  const auto dfa = regex_dfa("/[^/]{1,1000}$");
  REQUIRE(dfa);
  CHECK(dfa->run("/" + std::string(1000, 'x')) == 0);
  CHECK(dfa->run("/" + std::string(1001, 'x')) == kNoMatch);
}

TEST_CASE("what is unreadable, explodes or nests too deeply has no DFA") {
  CHECK(!regex_dfa("/(?!a)"));
  CHECK(!regex_dfa("/.*a.{30}"));
  CHECK(!regex_dfa(std::string(900, '(') + "a" + std::string(900, ')')));
}

}  // namespace
}  // namespace minke::automaton
