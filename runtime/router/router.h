#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/artifact/artifact.h"
#include "runtime/artifact/details.h"
#include "runtime/artifact/prefilter.h"
#include "runtime/artifact/route_action.h"
#include "runtime/model/apply.h"
#include "runtime/model/listener_index.h"
#include "runtime/model/regex.h"
#include "runtime/model/request_path.h"

namespace minke {

class RequestView;

enum class MatcherKind { kNative, kTable };

template <>
inline constexpr auto kEnumNames<MatcherKind> = enum_names("native", "table");

// Routes requests by an artifact. It never changes, so all workers share one.
class Router {
 public:
  // Asked for native code that cannot run here, it uses the tables, and fallback_reason() says why.
  static Result<std::shared_ptr<const Router>> create(std::shared_ptr<const Artifact> artifact,
                                                      MatcherKind wanted);

  // In a table without listeners. `host` comes from normalize_host(). Null means no_route_status().
  const format::Route* find(std::string_view host, std::string_view method,
                            const RequestPath& path) const;

  // These are for a table with listeners. The pointers that they give and take lead into its
  // Details.
  const ListenerIndex& listeners() const { return listeners_; }
  uint32_t number_of(const Listener& listener) const { return listeners_.number_of(listener); }
  const format::Stream& record_of(const Stream& stream) const {
    return artifact_->streams[&stream - artifact_->details->streams.data()];
  }
  const format::Route* find(const Listener& listener, std::string_view host,
                            const RequestPath& path, const RequestView& request) const;

  // What apply() needs to know of a request that found `route`. It points into `path`.
  MatchedRequest matched(const format::Route& route, const RequestPath& path) const;

  uint16_t no_route_status() const { return semantics_of(*artifact_).no_route_status; }
  const Artifact& artifact() const { return *artifact_; }
  MatcherKind matcher() const { return code_ ? MatcherKind::kNative : MatcherKind::kTable; }
  const std::string& fallback_reason() const { return fallback_reason_; }

 private:
  class Search;

  Result<> map_native_code();
  Result<> compile_regexes();
  const format::Set* find_set(HostKind kind, std::string_view key, uint32_t listener) const;
  Runnable runnable(uint32_t index) const;
  uint32_t run_automaton(uint32_t index, std::string_view path) const;
  const format::Prefilter* prefilter_of(uint32_t index) const;

  // The first route that an automaton leaves out and that takes the request, if it comes before
  // `first`. Else `first`. `matches` tests the path of a route that has no automaton of its own.
  template <typename Matches, typename Admits>
  uint32_t first_with_fallbacks(uint32_t index, std::string_view path, uint32_t first,
                                Matches matches, Admits admits) const {
    const auto fallbacks = slice(artifact_->fallbacks, artifact_->automata[index].fallbacks);
    if (fallbacks.empty() || fallbacks[0] >= first) return first;
    if (const format::Prefilter* filter = prefilter_of(index)) {
      for (const auto& [number, own, next] :
           prefilter(slice(artifact_->filtered, filter->members), runnable(filter->finder), path)) {
        if (number >= first) break;
        const bool has_path =
            own == format::kAbsent ? matches(number) : run_automaton(own, path) != kNoMatch;
        if (has_path && admits(number)) return number;
      }
      return first;
    }
    for (const uint32_t number : fallbacks) {
      if (number >= first) break;
      if (matches(number) && admits(number)) return number;
    }
    return first;
  }

  const format::Route* find_in(const format::Set& set, std::string_view method,
                               std::string_view path) const;

  std::shared_ptr<const Artifact> artifact_;
  Mapping code_;
  std::span<const uint32_t> entries_;
  std::string fallback_reason_;
  std::unordered_map<format::Str, Regex>
      regexes_;  // Those left out of a DFA, and those that strip.
  std::unordered_map<const RegexText*, Regex> condition_regexes_;
  ListenerIndex listeners_;
};

}  // namespace minke
