#include "runtime/model/condition.h"

#include <algorithm>

#include "runtime/base/percent.h"
#include "runtime/base/text.h"
#include "runtime/model/enums.h"
#include "runtime/model/request_view.h"

namespace minke {
namespace {

using Source = Attribute::Source;

// A query and a Cookie header are both lists of NAME=VALUE.
template <typename Read>
std::optional<std::string> first_named(std::string_view list, char separator, std::string_view name,
                                       Read read) {
  for (size_t start = 0; start <= list.size();) {
    const std::string_view pair = list.substr(start, list.find(separator, start) - start);
    start += pair.size() + 1;
    const size_t equals = std::min(pair.find('='), pair.size());
    // Reading never makes a name longer.
    if (equals >= name.size() && read(pair.substr(0, equals)) == name)
      return read(pair.substr(std::min(equals + 1, pair.size())));
  }
  return std::nullopt;
}

}  // namespace

Condition method_is(std::vector<std::string> methods) {
  std::ranges::sort(methods);
  methods.erase(std::ranges::unique(methods).begin(), methods.end());
  return {{Source::kMethod}, OneOf{std::move(methods)}};
}

Condition scheme_is(std::string scheme) { return {{Source::kScheme}, OneOf{{std::move(scheme)}}}; }

Condition header_is(std::string_view name, std::string value) {
  return {{Source::kHeader, to_lower(name)}, OneOf{{std::move(value)}}};
}

std::optional<std::string> value_of(const Attribute& attribute, const Request& request) {
  return value_of(attribute, DescribedRequest(request));
}

std::optional<std::string> value_of(const Attribute& attribute, const RequestView& request) {
  switch (attribute.source) {
    case Source::kMethod:
      return std::string(request.method);
    case Source::kScheme:
      return request.https ? "https" : "http";
    case Source::kHeader:
      if (attribute.name == "host") return std::string(request.authority);
      return request.header(attribute.name, ',');
    case Source::kCookie:
      return first_named(request.header("cookie", ';').value_or(""), ';', attribute.name,
                         [](std::string_view text) { return std::string(trim(text)); });
    case Source::kQuery:
      break;
  }
  const size_t mark = request.target.find('?');
  if (mark == std::string::npos) return std::nullopt;
  return first_named(request.target.substr(mark + 1), '&', attribute.name,
                     [](std::string_view text) { return percent_decode(text); });
}

bool holds(const Condition& condition, const std::optional<std::string>& value,
           const RegexCache& regexes) {
  if (!value) return false;
  if (const auto* one_of = std::get_if<OneOf>(&condition.test))
    return std::ranges::binary_search(one_of->values, *value);
  const Regex* regex = regexes.find(std::get<RegexText>(condition.test).text);
  return regex != nullptr && regex->matches(*value);
}

const Condition* first_unmet(const Conditions& conditions, const Request& request,
                             const RegexCache& regexes) {
  for (const Condition& condition : conditions) {
    if (!holds(condition, value_of(condition.on, request), regexes)) return &condition;
  }
  return nullptr;
}

std::span<const std::string> methods_of(const Conditions& conditions) {
  for (const Condition& condition : conditions) {
    if (condition.on.source == Source::kMethod) return std::get<OneOf>(condition.test).values;
  }
  return {};
}

std::string describe(const Condition& condition) {
  constexpr auto kSources = enum_names("method", "scheme", "header ", "query ", "cookie ");
  const auto* one_of = std::get_if<OneOf>(&condition.test);
  const auto* regex = std::get_if<RegexText>(&condition.test);
  return fmt::format(
      "{}{}{}", kSources[static_cast<size_t>(condition.on.source)], condition.on.name,
      one_of != nullptr ? ": " + join(one_of->values, " or ")
                        : " matching " + (regex->written.empty() ? regex->text : regex->written));
}

}  // namespace minke
