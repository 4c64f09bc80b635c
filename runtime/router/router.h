#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/artifact/artifact.h"
#include "runtime/artifact/details.h"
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
  uint32_t run_automaton(uint32_t index, std::string_view path) const;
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
