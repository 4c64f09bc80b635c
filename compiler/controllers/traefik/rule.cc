#include "compiler/controllers/traefik/rule.h"

#include <algorithm>

#include "runtime/base/percent.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::traefik {
namespace {

bool takes_value(const Matcher& matcher, std::string_view value) {
  return matcher.regex ? matcher.regex->matches(value) : value == matcher.value;
}

std::string decode_parameter(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  return percent_decode(spaced);
}

// Any of a repeated parameter's values will do.
bool takes_query(const Matcher& matcher, std::string_view target) {
  std::string query(target.substr(std::min(target.find('?'), target.size() - 1) + 1));
  std::ranges::replace(query, ';', '&');
  return std::ranges::any_of(split(query, '&'), [&](std::string_view pair) {
    const size_t equals = std::min(pair.find('='), pair.size());
    return !has_broken_escape(pair) && decode_parameter(pair.substr(0, equals)) == matcher.name &&
           takes_value(matcher, decode_parameter(pair.substr(std::min(equals + 1, pair.size()))));
  });
}

// Host lets a final dot pass, and HostRegexp sees it.
std::string with_final_dot(std::string_view authority) {
  std::string scratch, host(normalize_host(authority, scratch).value_or(""));
  return authority.substr(host.size()).starts_with('.') ? host + '.' : host;
}

std::optional<bool> holds_unnegated(const Matcher& matcher, const Request& request,
                                    std::string_view path) {
  std::string scratch;
  switch (matcher.on) {
    case Matcher::On::kHost:
      if (matcher.regex) return takes_host(matcher, with_final_dot(request.authority));
      return takes_host(matcher, normalize_host(request.authority, scratch).value_or(""));
    case Matcher::On::kPath:
      return takes_value(matcher, path);
    case Matcher::On::kPathPrefix:
      return path.starts_with(matcher.value);
    case Matcher::On::kMethod:
      return request.method == matcher.value;
    case Matcher::On::kHeader:
      return std::ranges::any_of(request.headers, [&](const Header& header) {
        return equals_ignoring_case(header.name, matcher.name) &&
               takes_value(matcher, header.value);
      });
    case Matcher::On::kQuery:
      return takes_query(matcher, request.target);
    case Matcher::On::kOpen:
      break;
  }
  return std::nullopt;
}

}  // namespace

bool takes_host(const Matcher& matcher, std::string_view host) {
  if (matcher.regex || !matcher.value.starts_with("*.")) return takes_value(matcher, host);
  const size_t dot = host.find('.');
  return dot != std::string_view::npos && host.substr(dot) == host_key(matcher.value);
}

std::optional<bool> holds_for(const Term& term, const Request& request, std::string_view path) {
  std::optional<bool> all = true;
  for (const Matcher& matcher : term) {
    const std::optional<bool> holds = holds_unnegated(matcher, request, path);
    if (holds == matcher.negated) return false;
    if (!holds) all.reset();
  }
  return all;
}

}  // namespace minke::traefik
