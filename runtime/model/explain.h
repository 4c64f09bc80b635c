// The naive matcher: a loop over the ordered routes. It is slow and plainly right, it can say why
// each route lost, and tests hold the tables, the native code and the prover to its answers.
#pragma once

#include <string>
#include <vector>

#include "runtime/model/host_index.h"
#include "runtime/model/outcome.h"
#include "runtime/model/request.h"

namespace minke {

enum class Verdict { kWins, kOtherPath, kOtherMethod, kTooLate, kUnknown, kUnmetCondition };

template <>
inline constexpr auto kEnumNames<Verdict> =
    enum_names("wins", "no match", "other method", "too late", "unknown", "unmet condition");

struct Candidate {
  const Set* set = nullptr;
  uint32_t number = 0;  // Within the set, from 0.
  Verdict verdict = Verdict::kOtherPath;
  std::string reason;  // Why the winner comes first, or which condition the request does not meet.

  const Route& route() const { return set->routes[number]; }
};

struct Explanation {
  Outcome outcome;
  std::string matched_path;           // The normal form.
  std::vector<Candidate> candidates;  // Every route of every set for the host, in order.
  const Listener* listener = nullptr;
  std::vector<const Absentee*> absentees;  // Those that ask for the request's host.
};

// Answers for one table, which must outlive it. Safe to share between threads.
class Explainer {
 public:
  explicit Explainer(const Table& table) : table_(table), hosts_(table) {}

  Outcome decide(const Request& request) const;
  Explanation explain(const Request& request) const;

  // The outcome if `route` won the request, which it must match. It saves the search.
  Outcome decide_by(const Route& route, const Request& request) const;

  // The outcome if no route wins a request that was received so.
  Outcome without_route(const Reception& reception) const;

  // The request's host must be valid.
  Reception receive(const Request& request) const;

  // The sets of a listener for a normalised host, in the order of trying.
  std::vector<const Set*> chain(std::string_view host, uint32_t listener = 0) const;

  bool matches(const Pattern& pattern, std::string_view normal_path) const;

  const Table& table() const { return table_; }
  const RegexCache& regexes() const { return hosts_.regexes(); }

 private:
  Explanation run(const Request& request, bool list_candidates) const;
  const Route* search(const std::vector<const Set*>& sets, const Request& request,
                      std::string_view path, std::vector<Candidate>* candidates) const;
  Verdict judge(const Route& route, const Request& request, std::string_view path,
                std::string& reason) const;

  const Table& table_;
  HostIndex hosts_;
};

}  // namespace minke
