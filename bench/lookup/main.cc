// CPU time for one path lookup: minke's two matchers beside RE2::Set and Hyperscan.
//
//   bench_lookup [--json] [PART OF A WORKLOAD'S NAME]
//
// All four must give the same answers. They then take turns, and each one's best round counts.

#include <hs/hs.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>

#include "bench/lookup/workloads.h"
#include "compiler/link/matchers.h"
#include "runtime/artifact/prefilter.h"
#include "tests/unit/loaded_code.h"

namespace minke::bench {
namespace {

constexpr int kLookupRounds = 7;

[[noreturn]] void give_up(std::string_view message) {
  fmt::print(stderr, "bench_lookup: {}\n", message);
  std::exit(1);
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Hyperscan's $ also matches before a last newline, which costs it up to a tenth more than \z.
std::string as_regex(const Pattern& pattern) {
  std::string regex =
      pattern.kind == MatchKind::kRegex ? pattern.text : RE2::QuoteMeta(pattern.text) + "(?:/|$)";
  if (const size_t end = regex.rfind('$'); end != regex.npos) regex.replace(end, 1, "\\z");
  return "^" + regex;
}

// The paths side by side, so that fetching one costs little, as in a gateway that has just read it.
struct Lookups {
  explicit Lookups(const Workload& workload) {
    for (const auto& request : workload.requests) bytes.append(request.path).push_back('\0');
    bytes.append(kPathPadding, '\0');
    const char* next = bytes.data();
    for (const auto& [set, path] : workload.requests) {
      list.emplace_back(set, std::string_view(next, path.size()));
      next += path.size() + 1;
    }
  }

  std::string bytes;
  std::vector<std::pair<size_t, std::string_view>> list;
};

class MinkeMatchers {
 public:
  explicit MinkeMatchers(const Workload& workload) {
    std::vector<link::MatcherInput> inputs;
    for (const auto& patterns : workload.sets) {
      link::MatcherInput& input = inputs.emplace_back();
      for (const Pattern& pattern : patterns) input.push_back(&pattern);
    }
    const auto built = link::build_matchers(inputs, {.targets = {kThisCpu.value()}});
    if (!built) give_up(built.error());
    for (const auto& matcher : *built) {
      Set& set = sets_.emplace_back(Set{add(matcher)});
      if (matcher->fallback.empty()) continue;
      set.finder = add(matcher->finder);
      for (size_t i = 0; i < matcher->filtered.size(); ++i) {
        const automaton::Filtered& member = matcher->filtered[i];
        set.members.push_back({member.route, add(matcher->own[i]), member.next});
      }
    }
    code_.emplace(bytes_);
  }

  uint32_t native(size_t set, std::string_view path) const {
    return find(sets_[set], path, [&](uint32_t at) { return Runnable{code_->at(entries_[at])}; });
  }
  uint32_t table(size_t set, std::string_view path) const {
    return find(sets_[set], path, [&](uint32_t at) { return Runnable{nullptr, tables_[at]}; });
  }

 private:
  struct Set {
    uint32_t main = 0, finder = 0;
    std::vector<format::Filtered> members;
  };

  uint32_t add(const std::shared_ptr<const link::Matcher>& matcher) {
    if (!matcher || matcher->code.empty()) give_up("a set is not all in machine code");
    tables_.push_back(matcher->table);
    bytes_.append(-bytes_.size() % kCodeAlignment, '\0');
    entries_.push_back(bytes_.size());
    bytes_ += matcher->code.at(*kThisCpu).bytes;
    return tables_.size() - 1;
  }

  template <typename Load>
  static uint32_t find(const Set& set, std::string_view path, Load load) {
    const uint32_t first = load(set.main)(path.begin());
    if (set.members.empty()) return first;
    for (const auto& [route, own, next] : prefilter(set.members, load(set.finder), path)) {
      if (route < first && load(own)(path.begin()) != kNoMatch) return route;
    }
    return first;
  }

  std::vector<Set> sets_;
  std::vector<std::string> tables_;
  std::vector<size_t> entries_;
  std::string bytes_;
  std::optional<link::LoadedCode> code_;
};

class Re2Sets {
 public:
  explicit Re2Sets(const Workload& workload) {
    RE2::Options options(RE2::Latin1);
    options.set_dot_nl(true);
    options.set_max_mem(int64_t{1} << 30);  // Room for the whole DFA.
    for (const auto& patterns : workload.sets) {
      RE2::Set& set = sets_.emplace_back(options, RE2::ANCHOR_START);
      for (const Pattern& pattern : patterns) set.Add(as_regex(pattern).substr(1), nullptr);
      if (!set.Compile()) give_up("RE2 ran out of memory");
    }
  }

  uint32_t find(size_t set, std::string_view path) {
    return sets_[set].Match(path, &matches_) ? std::ranges::min(matches_) : kNoMatch;
  }

 private:
  std::vector<RE2::Set> sets_;
  std::vector<int> matches_;
};

class HyperscanSets {
 public:
  explicit HyperscanSets(const Workload& workload) {
    hs_scratch_t* scratch = nullptr;
    for (const auto& patterns : workload.sets) {
      hs_alloc_scratch(databases_.emplace_back(compile(patterns), hs_free_database).get(),
                       &scratch);
    }
    scratch_.reset(scratch);
  }

  uint32_t find(size_t set, std::string_view path) {
    uint32_t first = kNoMatch;
    const auto on_match = [](unsigned id, unsigned long long, unsigned long long, unsigned,
                             void* context) {
      uint32_t& best = *static_cast<uint32_t*>(context);
      best = std::min(best, id);
      return 0;
    };
    hs_scan(databases_[set].get(), path.data(), path.size(), 0, scratch_.get(), on_match, &first);
    return first;
  }

 private:
  static hs_database_t* compile(const std::vector<Pattern>& patterns) {
    std::vector<std::string> regexes(patterns.size());
    std::ranges::transform(patterns, regexes.begin(), as_regex);
    std::vector<const char*> texts;
    std::vector<unsigned> ids, flags(patterns.size(), HS_FLAG_DOTALL);
    for (const std::string& regex : regexes) {
      ids.push_back(texts.size());
      texts.push_back(regex.c_str());
    }
    hs_database_t* database = nullptr;
    hs_compile_error_t* error = nullptr;
    if (hs_compile_multi(texts.data(), flags.data(), ids.data(), texts.size(), HS_MODE_BLOCK,
                         nullptr, &database, &error) != HS_SUCCESS) {
      give_up(error->message);
    }
    return database;
  }

  std::vector<std::unique_ptr<hs_database_t, decltype(&hs_free_database)>> databases_;
  std::unique_ptr<hs_scratch_t, decltype(&hs_free_scratch)> scratch_{nullptr, hs_free_scratch};
};

struct Contender {
  double best_ns = 1e9;
  std::vector<uint32_t> answers;

  template <typename Find>
  void run_round(const Lookups& lookups, Find find) {
    answers.resize(lookups.list.size());
    const double start = cpu_seconds();
    uint32_t* answer = answers.data();
    for (const auto& [set, path] : lookups.list) *answer++ = find(set, path);
    best_ns = std::min(best_ns, (cpu_seconds() - start) * 1e9 / answers.size());
  }
};

void measure(const Workload& workload, bool as_json) {
  const Lookups lookups(workload);
  const double start = cpu_seconds();
  const MinkeMatchers minke(workload);
  const double compile_seconds = cpu_seconds() - start;
  Re2Sets re2_sets(workload);
  HyperscanSets hyperscan_sets(workload);
  Contender native, table, re2, hyperscan;
  for (int round = 0; round < kLookupRounds; ++round) {
    native.run_round(lookups, [&](size_t set, auto path) { return minke.native(set, path); });
    table.run_round(lookups, [&](size_t set, auto path) { return minke.table(set, path); });
    re2.run_round(lookups, [&](size_t set, auto path) { return re2_sets.find(set, path); });
    hyperscan.run_round(lookups,
                        [&](size_t set, auto path) { return hyperscan_sets.find(set, path); });
  }
  for (const Contender* other : {&table, &re2, &hyperscan}) {
    if (other->answers != native.answers) give_up("the matchers disagree on " + workload.name);
  }
  const char* format =
      as_json
          ? R"({{"workload": "{}", "native_ns": {:.1f}, "table_ns": {:.1f}, "re2_set_ns": {:.1f}, )"
            R"("hyperscan_ns": {:.1f}, "times_re2_set": {:.2f}, "times_best": {:.2f}, )"
            R"("compile_cpu_seconds": {:.2f}}})"
            "\n"
          : "{:32}{:8.0f}{:8.0f}{:10.0f}{:11.0f}{:11.1f}x{:9.1f}x{:10.2f} s\n";
  fmt::print(fmt::runtime(format), workload.name, native.best_ns, table.best_ns, re2.best_ns,
             hyperscan.best_ns, re2.best_ns / native.best_ns,
             std::min(re2.best_ns, hyperscan.best_ns) / native.best_ns, compile_seconds);
}

}  // namespace
}  // namespace minke::bench

int main(int argc, char** argv) {
  std::vector<std::string_view> arguments(argv + 1, argv + argc);
  const bool as_json = std::erase(arguments, "--json") > 0;
  if (!as_json) {
    fmt::print("{:32}{:>8}{:>8}{:>10}{:>11}{:>12}{:>10}{:>12}\n", "ns for one lookup", "native",
               "table", "RE2::Set", "Hyperscan", "RE2/native", "best/nat.", "compile CPU");
  }
  for (const auto& workload : minke::bench::lookup_workloads()) {
    if (arguments.empty() || workload.name.contains(arguments[0]))
      minke::bench::measure(workload, as_json);
  }
}
