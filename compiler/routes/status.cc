#include "compiler/routes/status.h"

#include <set>

#include "compiler/routes/standing_in.h"
#include "runtime/base/json.h"

namespace minke::routes {
namespace {

std::vector<bool> origins_in(const Table& table) {
  std::vector<bool> found(table.origins.size());
  for (const Set& set : table.sets) {
    for (const Route& route : set.routes) found[route.origin] = true;
  }
  for (const Stream& stream : table.streams) found[stream.origin] = true;
  return found;
}

}  // namespace

void add_selected(const StatusContext& context, std::string_view kind,
                  const std::function<void(uint32_t origin, ObjectStatus&)>& complete,
                  std::vector<ObjectStatus>& statuses) {
  const std::vector<bool> in_table = origins_in(context.table);
  for (uint32_t origin = 0; origin < context.selected.size(); ++origin) {
    const Declaration& declaration = *context.selected[origin];
    if (declaration.object->kind != kind) continue;
    ObjectStatus& status = statuses.emplace_back(ObjectStatus{.object = declaration.object});
    if (!in_table[origin] && declaration.stream) {
      status.problem = "its port or name is another's";
    } else if (!in_table[origin] && canary_mark(declaration, context.options) != nullptr) {
      status.problem = "it is a canary of ingress-nginx, which this gateway leaves out";
    } else if (!in_table[origin] && !declaration.paths.empty()) {
      status.problem = "its hosts belong to other namespaces";
    }
    if (const auto closed = context.closures.find(status.object); closed != context.closures.end())
      status.problem = closed->second.reason;
    complete(origin, status);
  }
}

Json load_balancer(Addresses addresses) {
  std::set<std::string> hosts;
  for (const std::string& address : addresses) {
    if (const auto parsed = parse_host_port(address, 0)) hosts.insert(parsed->host);
  }
  Json entries = Json::array();
  for (const std::string& host : hosts)
    entries.push_back({{is_ip_address(host) ? "ip" : "hostname", host}});
  return {{"ingress", std::move(entries)}};
}

}  // namespace minke::routes
