#include "compiler/link/matchers.h"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <optional>

#include "compiler/automaton/steps.h"
#include "compiler/codegen/linker.h"
#include "compiler/codegen/llvm.h"
#include "compiler/codegen/object_cache.h"
#include "runtime/base/hash.h"
#include "runtime/base/parallel.h"

namespace minke::link {
namespace {

// Regexes that start with `.*` can tangle a DFA until it is all branches and no runs. Code for that
// takes minutes to compile and is no faster than the table, so such a set goes without.
constexpr size_t kMaxCodeSteps = 10'000;
constexpr size_t kMaxCodeStepsPerRoute = 8;

std::string key_of(const MatcherInput& input, const std::vector<bool>& conditional,
                   const std::vector<Target>& targets) {
  std::string text;
  for (const Target target : targets) text += target_name(target);
  for (const Pattern* pattern : input) {
    if (pattern == nullptr) {
      text += '-';
      continue;
    }
    const std::array<size_t, 2> head = {static_cast<size_t>(pattern->kind), pattern->text.size()};
    text.append("+").append(reinterpret_cast<const char*>(&head), sizeof head) += pattern->text;
  }
  for (const bool flag : conditional) text += flag ? '?' : '!';
  return fingerprint(text);
}

// A matcher that the last build does not have, or has without its code.
struct MatcherJob {
  const MatcherInput* input;
  const std::vector<bool>* conditional;
  std::shared_ptr<Matcher> matcher;
  std::map<Target, std::vector<size_t>> objects;  // For each piece, its place in the ObjectList.
};

void build_automaton(MatcherJob& job, bool wants_code) {
  if (!job.matcher->table.empty()) return;
  auto [set, filtered] = automaton::split_set(*job.input, *job.conditional);
  set.dfa = minimise(set.dfa);
  const automaton::Steps steps = to_steps(set.dfa);
  job.matcher->table = encode_table(steps);
  job.matcher->fallback = std::move(set.fallback);
  job.matcher->candidates = std::move(set.lists);
  job.matcher->filtered = std::move(filtered);
  const size_t max_steps = kMaxCodeSteps + kMaxCodeStepsPerRoute * job.input->size();
  if (wants_code && steps.steps.size() <= max_steps)
    job.matcher->uncompiled =
        std::make_shared<const std::vector<codegen::Piece>>(codegen::to_pieces(steps));
}

// The distinct pieces of all matchers, and their compiled objects.
class ObjectList {
 public:
  explicit ObjectList(const MatcherOptions& options) : options_(options) {}

  void add(MatcherJob& job, Target target) {
    const std::string identity = codegen::compiler_identity(target);
    for (const codegen::Piece& piece : *job.matcher->uncompiled) {
      const std::string key = fingerprint(identity + fingerprint(piece.ir));
      const auto [place, is_new] = places_.try_emplace(key, pieces_.size());
      if (is_new) pieces_.push_back({key, &piece.ir, target});
      job.objects[target].push_back(place->second);
    }
  }

  Result<> fetch() {
    if (pieces_.empty()) return {};
    const codegen::ObjectCache cache(options_.cache ? options_.cache->folder : "");
    parallel_for(pieces_.size(), [&](size_t i) { pieces_[i].object = cache.load(pieces_[i].key); });
    std::vector<PieceObject*> missing;
    for (PieceObject& piece : pieces_) {
      if (!piece.object) missing.push_back(&piece);
    }
    if (missing.empty() || options_.cached_code_only) return {};
    parallel_for(missing.size(), [&](size_t i) { compile(*missing[i], cache, missing.size()); });
    cache.trim();
    return outcome_;
  }

  // Nothing unless all are there.
  std::optional<std::vector<std::string_view>> find(const std::vector<size_t>& places) const {
    std::vector<std::string_view> objects;
    for (const size_t place : places) {
      if (!pieces_[place].object) return std::nullopt;
      objects.emplace_back(*pieces_[place].object);
    }
    return objects;
  }

 private:
  struct PieceObject {
    std::string key;
    const std::string* ir;
    Target target;
    std::optional<std::string> object;
  };

  void compile(PieceObject& piece, const codegen::ObjectCache& cache, size_t total) {
    auto object = codegen::compile_ir(*piece.ir, piece.target);
    if (object) cache.store(piece.key, piece.object.emplace(std::move(*object)));
    const std::scoped_lock lock(mutex_);
    if (!object) outcome_ = fail(object);
    if (options_.progress) options_.progress(++compiled_, total);
  }

  const MatcherOptions& options_;
  std::unordered_map<std::string, size_t> places_;
  std::vector<PieceObject> pieces_;

  std::mutex mutex_;
  size_t compiled_ = 0;
  Result<> outcome_;
};

Result<> add_code(std::vector<MatcherJob>& jobs, const MatcherOptions& options) {
  ObjectList list(options);
  for (MatcherJob& job : jobs) {
    for (const Target target : options.targets) {
      if (job.matcher->uncompiled && !job.objects.contains(target)) list.add(job, target);
    }
  }
  if (const auto fetched = list.fetch(); !fetched) return fetched;
  for (const MatcherJob& job : jobs) {
    for (const auto& [target, places] : job.objects) {
      const auto objects = list.find(places);
      if (!objects) continue;
      auto code = codegen::link_pieces(*job.matcher->uncompiled, *objects);
      if (!code) return fail(code);
      job.matcher->code[target].bytes = std::move(*code);
    }
    if (job.matcher->code.size() == job.objects.size()) job.matcher->uncompiled.reset();
  }
  return {};
}

std::shared_ptr<const Matcher> from_last_build(const MatcherCache* cache, const std::string& key) {
  if (cache == nullptr) return nullptr;
  const auto found = cache->last_build.find(key);
  return found != cache->last_build.end() ? found->second : nullptr;
}

bool awaits_code(const std::shared_ptr<const Matcher>& matcher) {
  return matcher && (matcher->uncompiled || awaits_code(matcher->finder) ||
                     std::ranges::any_of(matcher->own, awaits_code));
}

// The distinct matchers of one build.
class MatcherBuild {
 public:
  explicit MatcherBuild(const MatcherOptions& options) : options_(options) {}

  // It is complete only after finish().
  std::shared_ptr<const Matcher> request(const MatcherInput& input,
                                         const std::vector<bool>& conditional = kNone) {
    const std::string key = key_of(input, conditional, options_.targets);
    auto& matcher = by_key_[key];
    if (matcher) return matcher;
    matcher = from_last_build(options_.cache, key);
    if (!matcher || (awaits_code(matcher) && !options_.cached_code_only)) {
      jobs_.push_back(
          {&input, &conditional, std::make_shared<Matcher>(matcher ? *matcher : Matcher())});
      matcher = jobs_.back().matcher;
    } else {
      request_parts(*matcher, input);  // So that the next build has them too.
    }
    return matcher;
  }

  Result<> finish() {
    for (size_t done = 0; done < jobs_.size();) {
      const size_t end = jobs_.size();
      parallel_for(end - done,
                   [&](size_t i) { build_automaton(jobs_[done + i], !options_.targets.empty()); });
      for (; done < end; ++done) {
        Matcher& matcher = *jobs_[done].matcher;
        std::tie(matcher.finder, matcher.own) = request_parts(matcher, *jobs_[done].input);
      }
    }
    if (const auto added = add_code(jobs_, options_); !added) return added;
    if (options_.cache) options_.cache->last_build = std::move(by_key_);
    return {};
  }

 private:
  using Parts =
      std::pair<std::shared_ptr<const Matcher>, std::vector<std::shared_ptr<const Matcher>>>;
  static inline const std::vector<bool> kNone;

  Parts request_parts(const Matcher& matcher, const MatcherInput& input) {
    Parts parts;
    if (matcher.filtered.empty()) return parts;
    MatcherInput& literals = part_inputs_.emplace_back();
    for (const automaton::Filtered& member : matcher.filtered) {
      literals.push_back(&member.literal);
      parts.second.push_back(member.has_automaton
                                 ? request(part_inputs_.emplace_back(1, input[member.route]))
                                 : nullptr);
    }
    parts.first = request(literals);
    return parts;
  }

  const MatcherOptions& options_;
  std::unordered_map<std::string, std::shared_ptr<const Matcher>> by_key_;
  std::vector<MatcherJob> jobs_;
  std::deque<MatcherInput> part_inputs_;
};

}  // namespace

Result<std::vector<std::shared_ptr<const Matcher>>> build_matchers(
    std::span<const MatcherInput> inputs, const MatcherOptions& options,
    std::span<const std::vector<bool>> conditional) {
  MatcherBuild build(options);
  std::vector<std::shared_ptr<const Matcher>> matchers(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    matchers[i] =
        conditional.empty() ? build.request(inputs[i]) : build.request(inputs[i], conditional[i]);
  }
  if (const auto finished = build.finish(); !finished) return fail(finished);
  return matchers;
}

}  // namespace minke::link
