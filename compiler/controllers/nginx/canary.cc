#include "compiler/controllers/nginx/canary.h"

#include <algorithm>

#include "compiler/controllers/nginx/pcre.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain_json.h"

namespace minke::nginx {
namespace {

// "shop/v2:80 takes header X-Canary: always, else 10% of requests"
std::string summary_of(const Canary& canary, const Backend& backend) {
  std::vector<std::string> rules;
  if (!canary.header.empty()) {
    const std::string value = !canary.header_value.empty() ? ": " + canary.header_value
                              : !canary.header_pattern.empty()
                                  ? " matching " + canary.header_pattern
                                  : ": always";
    rules.push_back("header " + canary.header + value);
  }
  if (!canary.cookie.empty()) rules.push_back("cookie " + canary.cookie + "=always");
  if (canary.weight > 0) {
    rules.push_back(canary.weight_total == 100
                        ? fmt::format("{}% of requests", canary.weight)
                        : fmt::format("{} in {} requests", canary.weight, canary.weight_total));
  }
  return backend.id() + " takes " + join(rules, ", else ");
}

Json canary_json(const Canary& canary, const Origin& origin, const Backend& backend) {
  return {{"object", origin.id()},
          {"backend", backend_json(backend)},
          {"header", text_or_null(canary.header)},
          {"header_value", text_or_null(canary.header_value)},
          {"header_pattern", text_or_null(canary.header_pattern)},
          {"cookie", text_or_null(canary.cookie)},
          {"weight", canary.weight},
          {"weight_total", canary.weight_total},
          {"summary", summary_of(canary, backend)}};
}

// The first rule that applies decides: the header, then the cookie.
void add_branches(const Canary& canary, ActionId to_canary, ActionId to_primary, Route& route,
                  Table& table) {
  const auto add = [&](const Attribute& on, decltype(Condition::test) test, ActionId action) {
    route.branches.push_back({{{on, std::move(test)}}, action});
  };
  const auto add_always_and_never = [&](const Attribute& on) {
    add(on, OneOf{{"always"}}, to_canary);
    add(on, OneOf{{"never"}}, to_primary);
  };
  // The controller reads the header as one of nginx's variables, which spell "-" as "_".
  Attribute header{Attribute::Source::kHeader, to_lower(canary.header)};
  std::ranges::replace(header.name, '_', '-');
  const std::string pattern = ".*(?:" + respell(canary.header_pattern) + ")";
  if (!header.name.empty() && !canary.header_value.empty()) {
    add(header, OneOf{{canary.header_value}}, to_canary);
  } else if (header.name.empty() || canary.header_pattern.empty()) {
    if (!header.name.empty()) add_always_and_never(header);
  } else if (Regex::compile(pattern)) {
    add(header, RegexText{pattern}, to_canary);
  } else {
    add(header, RegexText{""},
        table.add(Unknown{"RE2 cannot read the canary's pattern " + canary.header_pattern}));
  }
  if (!canary.cookie.empty()) add_always_and_never({Attribute::Source::kCookie, canary.cookie});
}

}  // namespace

void add_canary(const Canary& canary, uint32_t origin, BackendId backend, Forward& forward,
                Route& route, Table& table) {
  Forward to_canary = forward;
  to_canary.shares[0].to = backend;
  const bool has_rules = !canary.header.empty() || !canary.cookie.empty();
  if (has_rules) {
    const ActionId first = table.add(to_canary);
    add_branches(canary, first, table.add(forward), route, table);
  }
  const bool is_split = canary.weight > 0 && canary.weight < canary.weight_total;
  if (is_split) {
    forward.shares[0].weight = canary.weight_total - canary.weight;
    forward.shares.push_back(to_canary.shares[0]);
    forward.shares[1].weight = canary.weight;
    forward.first_is_primary = true;
  } else if (canary.weight > 0) {
    forward = std::move(to_canary);
  }
  if (has_rules || is_split) {
    route.canary = std::make_shared<const Json>(
        canary_json(canary, table.origins[origin], table.backends[backend]));
  }
}

}  // namespace minke::nginx
