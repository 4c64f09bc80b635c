#include "compiler/link/matchers.h"

#include "compiler/automaton/set_dfa.h"
#include "compiler/automaton/steps.h"
#include "runtime/base/hash.h"
#include "runtime/base/parallel.h"

namespace minke::link {
namespace {

std::string key_of(const MatcherInput& input) {
  std::string text;
  for (const Pattern* pattern : input) {
    text += pattern ? fmt::format("{} {} {}", static_cast<int>(pattern->kind), pattern->text.size(),
                                  pattern->text)
                    : "-";
  }
  return fingerprint(text);
}

}  // namespace

Result<std::vector<std::shared_ptr<const Matcher>>> build_matchers(
    std::span<const MatcherInput> inputs, const MatcherOptions& /*options*/) {
  std::unordered_map<std::string, std::shared_ptr<Matcher>> by_key;
  std::vector<std::pair<const MatcherInput*, Matcher*>> jobs;
  std::vector<std::shared_ptr<const Matcher>> matchers;
  for (const MatcherInput& input : inputs) {
    auto& matcher = by_key[key_of(input)];
    if (!matcher) {
      matcher = std::make_shared<Matcher>();
      jobs.emplace_back(&input, matcher.get());
    }
    matchers.push_back(matcher);
  }
  parallel_for(jobs.size(), [&](size_t i) {
    auto [dfa, fallback] = automaton::build_set_dfa(*jobs[i].first);
    jobs[i].second->table = encode_table(to_steps(minimise(dfa)));
    jobs[i].second->fallback = std::move(fallback);
  });
  return matchers;
}

}  // namespace minke::link
