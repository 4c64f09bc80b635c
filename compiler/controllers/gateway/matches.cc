#include "compiler/controllers/gateway/matches.h"

#include <re2/re2.h>

#include "compiler/routes/regex_text.h"
#include "runtime/model/regex.h"
#include "runtime/model/request_path.h"

namespace minke::gateway {
namespace {

using Anchoring = Implementation::Anchoring;

// The model's regexes are anchored at the start and open at the end. A regex without alternatives
// keeps its plain start, which the prover uses to tell paths apart.
std::string anchored(std::string_view regex, Anchoring anchoring) {
  const bool is_simple = !regex.contains('|') && !regex.contains("\\Q");
  std::string group = is_simple ? std::string(regex) : fmt::format("(?:{})", regex);
  if (anchoring == Anchoring::kWhole) return group + "$";
  if (anchoring == Anchoring::kStart || (is_simple && regex.starts_with("^/"))) return group;
  return ".*" + group;
}

class MatchLowering {
 public:
  MatchLowering(const Match& match, bool is_grpc, const Implementation& implementation)
      : implementation_(implementation) {
    is_grpc ? set_grpc_method(match) : set_path(match);
    if (!match.method.empty()) route.conditions.push_back(method_is({match.method}));
    for (const ValueMatch& header : match.headers) add_value(Attribute::Source::kHeader, header);
    for (const ValueMatch& parameter : match.query) add_value(Attribute::Source::kQuery, parameter);
  }

  Route route;

 private:
  // Nothing if RE2 cannot read it.
  std::optional<std::string> regex_for(std::string_view written, Anchoring anchoring) {
    if (!implementation_.only_re2 && !Regex::compile(written)) {
      route.unknown = fmt::format("RE2 cannot read the regex {}", written);
      return std::nullopt;
    }
    if (anchoring == Anchoring::kUnknown) {
      route.unknown = fmt::format(
          "how the regex {} is anchored and ranked is up to the Gateway's implementation", written);
    }
    return anchored(written, anchoring);
  }

  void set_regex(std::string_view written, Anchoring anchoring) {
    const std::optional<std::string> regex = regex_for(written, anchoring);
    route.pattern = {MatchKind::kRegex, regex.value_or("")};
    if (!regex && anchoring == Anchoring::kStart && !written.contains('|'))
      route.pattern.text = RE2::QuoteMeta(routes::literal_prefix(written));
  }

  void set_path(const Match& match) {
    route.path = match.path.value;
    if (match.type == Match::Type::kRegex) return set_regex(route.path, implementation_.paths);
    const bool is_prefix = match.type == Match::Type::kPrefix;
    route.pattern = {is_prefix ? MatchKind::kPrefix : MatchKind::kExact,
                     decode_rule_path(route.path)};
    if (is_prefix && route.pattern.text.ends_with('/')) route.pattern.text.pop_back();
  }

  // A call's path is /SERVICE/METHOD.
  void set_grpc_method(const Match& match) {
    const std::string &service = match.grpc_service, &method = match.grpc_method;
    route.path =
        fmt::format("/{}/{}", service.empty() ? "*" : service, method.empty() ? "*" : method);
    if (service.empty() && method.empty()) {
      route.pattern = {MatchKind::kPrefix, ""};
    } else if (match.type == Match::Type::kRegex) {
      const auto part = [](std::string_view regex) {
        if (regex.starts_with('^')) regex.remove_prefix(1);
        if (regex.ends_with('$') && !regex.ends_with("\\$")) regex.remove_suffix(1);
        return regex.empty() ? "[^/]+" : fmt::format("(?:{})", regex);
      };
      set_regex(fmt::format("/{}/{}", part(service), part(method)), implementation_.paths);
    } else if (service.empty()) {
      route.pattern = {MatchKind::kRegex, fmt::format("/[^/]+/{}$", RE2::QuoteMeta(method))};
    } else if (method.empty()) {
      route.pattern = {MatchKind::kStringPrefix, "/" + service + "/"};
    } else {
      route.pattern = {MatchKind::kExact, route.path};
    }
  }

  void add_value(Attribute::Source source, const ValueMatch& match) {
    const std::string& written = match.value.value;
    if (!match.is_regex)
      return route.conditions.push_back({{source, match.name}, OneOf{{written}}});
    const std::string regex = regex_for(written, implementation_.values).value_or("");
    route.conditions.push_back({{source, match.name}, RegexText{regex, written}});
  }

  const Implementation& implementation_;
};

}  // namespace

Route lower_match(const Match& match, bool is_grpc, const Implementation& implementation) {
  return std::move(MatchLowering(match, is_grpc, implementation).route);
}

Route surely_matched(const Match& match, bool is_grpc) {
  return lower_match(match, is_grpc, {.only_re2 = false});
}

}  // namespace minke::gateway
