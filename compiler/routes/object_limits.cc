#include "compiler/routes/object_limits.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/automaton/regex_dfa.h"
#include "compiler/automaton/split.h"
#include "compiler/automaton/steps.h"
#include "compiler/routes/regex_text.h"
#include "runtime/base/hash.h"
#include "runtime/base/memo.h"
#include "runtime/model/regex.h"

namespace minke::routes {
namespace {

// The regexes of each of an object's hosts, in the order written.
using RegexesByHost = std::map<std::string_view, std::vector<const Pattern*>>;

struct RegexVerdict {
  std::map<std::string, std::string> errors;  // By regex.
  std::string passed_limit;
};

// RE2 refuses plain text only for its length.
bool needs_compiling(const Pattern& pattern) {
  constexpr size_t kSurelyShort = 4096;
  return pattern.kind == MatchKind::kRegex &&
         (has_regex_syntax(pattern.text) || pattern.text.size() > kSurelyShort);
}

std::string passed_size_limit(const Declaration& declaration) {
  const size_t copies = methods_of(declaration.conditions).size() + 1;
  if (declaration.paths.size() * copies > kMaxObjectRoutes)
    return fmt::format("it makes more than {} routes", kMaxObjectRoutes);
  size_t bytes = 0;
  for (const PathRule& rule : declaration.paths) bytes += rule.pattern.text.size() * copies;
  if (bytes <= kMaxObjectPathBytes) return "";
  return fmt::format("its routes' paths take more than {} KiB", kMaxObjectPathBytes >> 10);
}

// Builds each host's automaton as if the object had the host to itself, and stops at a limit.
std::string passed_automaton_limit(const RegexesByHost& hosts, size_t copies) {
  std::string too_slow =
      fmt::format("its regexes take more than {} steps to compile", kMaxObjectAutomatonWork);
  size_t work = 0, bytes = 0;
  std::set<std::string_view> seen_regexes, seen_own;
  std::set<std::vector<std::string_view>> seen_lists;
  for (const auto& [host, patterns] : hosts) {
    std::vector<std::string_view> list;
    for (const Pattern* pattern : patterns) {
      list.push_back(pattern->text);
      if (seen_regexes.insert(pattern->text).second) work += automaton::regex_work(pattern->text);
      if (work > kMaxObjectAutomatonWork) return too_slow;
    }
    if (!seen_lists.insert(std::move(list)).second) continue;  // Such hosts share one automaton.
    const automaton::SetDfa set = automaton::build_set_dfa(patterns);
    work += set.work * copies;
    if (work > kMaxObjectAutomatonWork) return too_slow;
    bytes += encode_table(to_steps(minimise(set.dfa))).size() * copies;
    for (const uint32_t route : set.fallback) {
      const Pattern& pattern = *patterns[route];
      if (automaton::gets_own_automaton(pattern) && seen_own.insert(pattern.text).second)
        bytes += encode_table(to_steps(*automaton::regex_dfa(pattern.text))).size();
    }
    if (bytes > kMaxObjectAutomatonBytes)
      return fmt::format("its regexes compile to more than {} MiB", kMaxObjectAutomatonBytes >> 20);
  }
  return "";
}

RegexVerdict judge_regexes(const RegexesByHost& hosts, size_t copies, bool bounded) {
  RegexVerdict verdict;
  std::set<std::string_view> seen;
  size_t program = 0;
  for (const auto& [host, patterns] : hosts) {
    for (const Pattern* pattern : patterns) {
      if (!seen.insert(pattern->text).second) continue;
      const auto regex = Regex::compile(pattern->text);
      if (!regex) verdict.errors.emplace(pattern->text, regex.error());
      // To find that a regex is too large, RE2 compiles it up to its own, higher limit.
      const bool too_large = !regex && regex.error().starts_with("it compiles to more");
      program += regex ? regex->re2().ProgramSize() : too_large ? kMaxObjectRegexProgram : 0;
      if (bounded && program > kMaxObjectRegexProgram) {
        return {.passed_limit = fmt::format("its regexes have more than {} instructions in RE2",
                                            kMaxObjectRegexProgram)};
      }
    }
  }
  if (bounded) verdict.passed_limit = passed_automaton_limit(hosts, copies);
  return verdict;
}

// sync builds again at every change, and judges only the objects whose regexes are new.
void check_regexes(Declaration& declaration, bool bounded) {
  RegexesByHost hosts;
  std::string key;
  for (const PathRule& rule : declaration.paths) {
    if (!needs_compiling(rule.pattern)) continue;
    const std::string& host = declaration.hosts[rule.host].name.value;
    hosts[host].push_back(&rule.pattern);
    if (bounded) key += fingerprint(host) + fingerprint(rule.pattern.text);
  }
  if (hosts.empty()) return;
  static Memo<RegexVerdict> memo(4 << 20, [](const RegexVerdict& verdict) {
    size_t bytes = 0;
    for (const auto& [regex, error] : verdict.errors) bytes += regex.size() + error.size();
    return bytes;
  });
  const size_t copies = methods_of(declaration.conditions).size() + 1;
  const auto judge = [&] { return judge_regexes(hosts, copies, bounded); };
  const RegexVerdict verdict =
      bounded ? memo.get(fingerprint(key + std::to_string(copies)), judge) : judge();
  declaration.passed_limit = verdict.passed_limit;
  for (PathRule& rule : declaration.paths) {
    const auto error = verdict.errors.find(rule.pattern.text);
    if (error != verdict.errors.end() && needs_compiling(rule.pattern))
      rule.regex_error = error->second;
  }
}

// Like a regex that cannot be read, each keeps its literal prefix, unless that is just "/".
void replace_regexes(Declaration& declaration) {
  std::vector<PathRule> kept;
  for (PathRule& rule : declaration.paths) {
    if (needs_compiling(rule.pattern)) {
      rule.pattern = {MatchKind::kStringPrefix, literal_prefix(rule.pattern.text)};
      rule.regex_error.clear();
      if (rule.pattern.text.size() <= 1) continue;
    }
    kept.push_back(std::move(rule));
  }
  declaration.paths = std::move(kept);
}

// Leaves each host one path, for all methods: the text that all its paths start with.
void merge_paths(Declaration& declaration) {
  constexpr size_t kLongestPrefix = 256;
  std::map<uint32_t, PathRule> merged;
  for (const PathRule& rule : declaration.paths) {
    Pattern& pattern = merged.try_emplace(rule.host, rule).first->second.pattern;
    const size_t shared =
        std::ranges::mismatch(pattern.text, rule.pattern.text).in1 - pattern.text.begin();
    pattern = {MatchKind::kStringPrefix, pattern.text.substr(0, std::min(shared, kLongestPrefix))};
  }
  declaration.conditions.clear();
  declaration.paths.clear();
  for (auto& [host, rule] : merged) declaration.paths.push_back(std::move(rule));
}

}  // namespace

void check_paths(Declaration& declaration, bool bounded) {
  if (bounded) declaration.passed_limit = passed_size_limit(declaration);
  const bool too_many = !declaration.passed_limit.empty();
  if (!too_many) check_regexes(declaration, bounded);
  if (!declaration.passed_limit.empty()) replace_regexes(declaration);
  if (too_many) merge_paths(declaration);
}

}  // namespace minke::routes
