#include <algorithm>

#include "compiler/apis/gateway/rules/faults.h"
#include "runtime/base/text.h"
#include "runtime/model/sendable.h"

namespace minke::lint {
namespace {

// Empty if minke makes the edit.
std::string fault_of_edit(const std::string& name, const HeaderEdits::Edit& edit,
                          bool on_response) {
  const bool sets_host = name == "host" && !on_response && !edit.added.empty();
  if (!sets_host && is_reserved_header(name))
    return fmt::format("minke drops the edit of {}, which belongs to each connection",
                       quote(edit.name));
  const auto can_be_sent = [&](const std::string& value) {
    return (sets_host ? is_visible : is_header_value)(trim(value));
  };
  if (std::ranges::all_of(edit.added, can_be_sent)) return "";
  return fmt::format("the value of {} has a character that it cannot hold, so the rule answers 500",
                     quote(edit.name));
}

std::string fault_of_filter(const gateway::Filter& filter, bool is_backends) {
  if (is_backends && std::holds_alternative<gateway::RedirectFilter>(filter.does))
    return "minke has no redirect for one backend, so the rule answers 500";
  if (const auto* headers = std::get_if<gateway::HeaderFilter>(&filter.does)) {
    for (const auto& [name, edit] : headers->edits.edits()) {
      if (std::string fault = fault_of_edit(name, edit, headers->on_response); !fault.empty())
        return fault;
    }
  }
  return "";
}

void check_unserved_filter(const Routing& routing, Report& report) {
  if (!gateway::is_served_by_minke(routing)) return;
  for (const gateway::AnyRoute* route : gateway::routes_of(routing)) {
    for (size_t r = 0; r < route->rules.size(); ++r) {
      const auto check = [&](const std::vector<gateway::Filter>& filters, bool is_backends) {
        for (const gateway::Filter& filter : filters) {
          const std::string fault = fault_of_filter(filter, is_backends);
          if (!fault.empty())
            report
                .add(*route, routes::Written{"", filter.span, fmt::format("spec.rules[{}]", r)},
                     fault)
                .fix = "take it out of the filter";
        }
      };
      check(route->rules[r].filters, false);
      for (const auto& backend : route->rules[r].backends) check(backend.filters, true);
    }
  }
}

}  // namespace

extern const Rule kUnservedFilter{
    .name = "unserved-filter",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a standard filter asks for something that minke's gateway does not do",
    .help =
        R"(The CRDs take any header in a filter. minke drops an edit of one that frames a message or belongs to
a connection, such as `Content-Length`, `Connection` or `Upgrade`. WebSockets need no such edit.

A rule answers 500 if a header's value holds a line break or another control character, or if one of
its backends has a redirect of its own. Put a redirect among the rule's filters.)",
    .check_routing = check_unserved_filter,
};

}  // namespace minke::lint
