// The naive matcher: a loop over the ordered routes. It is slow and plainly right, it can say why
// each route lost, and tests hold the tables and the native code to its answers.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/artifact/regex.h"
#include "runtime/artifact/table.h"
#include "runtime/match/request.h"
#include "runtime/match/request_path.h"

namespace minke {

// What a backend is sent.
struct Upstream {
  std::string host;
  std::string path;
  std::string query;  // With its "?", or empty.

  bool operator==(const Upstream&) const = default;
};

// A request's fate: `upstream`, `status`, `stream`, `refused` or `unknown` is set. Its pointers
// lead into the table.
struct Outcome {
  const Route* route = nullptr;
  const Backend* backend = nullptr;
  const Stream* stream = nullptr;  // The connection is relayed, and no route is tried.
  std::optional<Upstream> upstream;
  uint16_t status = 0;
  std::string reason;  // For the status, the refusal or the doubt.

  // Only under ingress-nginx.
  std::string location;  // Of a redirect.
  const Canary* canary = nullptr;
  bool refused = false;  // nginx refuses the whole configuration.
  bool unknown = false;
  std::string caveat;  // How undated objects decide this.
};

enum class Verdict { kWins, kOtherPath, kOtherMethod, kTooLate, kUnknown };

template <>
inline constexpr auto kEnumNames<Verdict> =
    enum_names("wins", "no match", "other method", "too late", "unknown");

struct Candidate {
  const Set* set = nullptr;
  uint32_t number = 0;  // Within the set, from 0.
  Verdict verdict = Verdict::kOtherPath;
  std::string reason;  // Why the winner comes before a route that is too late.

  const Route& route() const { return set->routes[number]; }
};

struct Explanation {
  Outcome outcome;
  std::string matched_path;           // The normal form.
  std::vector<Candidate> candidates;  // Every route of every set for the host, in order.
};

// Answers for one table, which must outlive it. Safe to share between threads.
class Explainer {
 public:
  explicit Explainer(const Table& table);

  Outcome decide(const Request& request) const;
  Explanation explain(const Request& request) const;

  // The outcome if `route` won the request, which it must match. It saves the search.
  Outcome decide_by(const Route& route, const Request& request) const;

  // The sets for a normalised host, in the order of trying. ingress-nginx tries only one.
  std::vector<const Set*> chain(std::string_view host) const;

  // The stream that takes TLS connections for a normalised host, or null.
  const Stream* stream_for(std::string_view host) const;

  bool matches(const Pattern& pattern, std::string_view normal_path) const;

  const Table& table() const { return table_; }

 private:
  Explanation run(const Request& request, bool list_candidates) const;
  Explanation run_nginx(const Request& request, std::string_view host, bool list_candidates) const;
  const Route* search(std::string_view host, std::string_view path, std::string_view method,
                      std::vector<Candidate>* candidates) const;
  Outcome nginx_outcome(const Route& route, const Request& request, std::string_view host,
                        std::string_view path) const;
  Outcome outcome_of(const Route& route, const Request& request, const RequestPath& path) const;
  const Set* find_set(HostKind kind, std::string_view key) const;
  const Set* nginx_server(std::string_view host, const HostRegex** unreadable) const;

  const Regex* regex(const std::string& text) const;

  const Table& table_;
  std::map<std::pair<HostKind, std::string_view>, const Set*> sets_;
  std::map<std::string_view, const Stream*> tls_streams_;
  mutable std::mutex regexes_mutex_;
  mutable std::map<std::string, Result<Regex>> regexes_;
};

}  // namespace minke
