#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/artifact/artifact.h"
#include "runtime/artifact/route_action.h"
#include "runtime/model/apply.h"
#include "runtime/model/regex.h"
#include "runtime/model/request_path.h"

namespace minke {

enum class MatcherKind { kNative, kTable };

template <>
inline constexpr auto kEnumNames<MatcherKind> = enum_names("native", "table");

// Routes requests by an artifact. It never changes, so all workers share one.
class Router {
 public:
  // Asked for native code that cannot run here, it uses the tables, and fallback_reason() says why.
  static Result<std::shared_ptr<const Router>> create(std::shared_ptr<const Artifact> artifact,
                                                      MatcherKind wanted);

  // `host` comes from normalize_host(). Null means no_route_status().
  const format::Route* find(std::string_view host, std::string_view method,
                            const RequestPath& path) const;

  // What apply() needs to know of a request that found `route`. It points into `path`.
  MatchedRequest matched(const format::Route& route, const RequestPath& path) const;

  uint16_t no_route_status() const { return semantics_of(*artifact_).no_route_status; }
  const Artifact& artifact() const { return *artifact_; }
  MatcherKind matcher() const { return code_ ? MatcherKind::kNative : MatcherKind::kTable; }
  const std::string& fallback_reason() const { return fallback_reason_; }

 private:
  Result<> map_native_code();
  Result<> compile_regexes();
  const format::Set* find_set(HostKind kind, std::string_view key) const;
  const format::Route* find_in(const format::Set& set, std::string_view method,
                               std::string_view path) const;

  std::shared_ptr<const Artifact> artifact_;
  Mapping code_;
  std::span<const uint32_t> entries_;
  std::string fallback_reason_;
  std::unordered_map<format::Str, Regex>
      regexes_;  // Those left out of a DFA, and those that strip.
};

}  // namespace minke
