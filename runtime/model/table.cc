#include "runtime/model/table.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/model/procedure.h"

namespace minke {

bool Route::takes(std::string_view method) const {
  const std::span<const std::string> methods = methods_of(conditions);
  return methods.empty() || std::ranges::binary_search(methods, method, std::less<>());
}

bool Route::is_conditional() const {
  return conditions.size() > (methods_of(conditions).empty() ? 0 : 1);
}

bool Listener::takes(bool https) const {
  if (transport == Transport::kHttpAndHttps) return true;
  return https ? transport == Transport::kHttps || transport == Transport::kTls
               : transport == Transport::kHttp;
}

size_t Table::route_count() const {
  size_t count = 0;
  for (const Set& set : sets) count += set.routes.size();
  return count;
}

ActionId Table::add(Action action) {
  actions.push_back(std::move(action));
  return actions.size() - 1;
}

const Backend* Table::backend_of(const Route& route) const {
  const ActionId id =
      route.procedure ? route.procedure->forward.value_or(route.action) : route.action;
  const std::optional<BackendId> backend = minke::backend_of(actions[id]);
  return backend ? &backends[*backend] : nullptr;
}

bool Table::is_https_only(const Route& route) const {
  static const Conditions kPlain = for_plain_http(0).when;
  for (const Branch& branch : route.branches) {
    const auto answer = answer_of(actions[branch.action]);
    if (answer.first == 0 || answer == answer_of(actions[route.action])) return false;
    if (branch.when == kPlain) return true;
    // The status of a redirect may depend on the method.
    if (branch.when.size() != 2 || branch.when[0] != kPlain[0] || methods_of(branch.when).empty())
      return false;
  }
  return false;
}

std::string Table::where(const Route& route) const {
  return fmt::format("{}:{}", origins[route.origin].file, route.place.line);
}

bool Table::operator==(const Table& other) const {
  const auto same_route = [&](Route route, const Route& theirs) {
    const auto renumber = [&](ActionId& id, ActionId wanted) {
      id = actions[id] == other.actions[wanted] ? wanted : UINT32_MAX;
    };
    renumber(route.action, theirs.action);
    for (size_t i = 0; i < std::min(route.branches.size(), theirs.branches.size()); ++i)
      renumber(route.branches[i].action, theirs.branches[i].action);
    return route == theirs;
  };
  const auto same_set = [&](const Set& set, const Set& theirs) {
    const auto head = [](const Set& one) {
      return std::tie(one.kind, one.host, one.note, one.listener);
    };
    return head(set) == head(theirs) && std::ranges::equal(set.routes, theirs.routes, same_route);
  };
  const auto rest = [](const Table& one) {
    return std::tie(one.semantics, one.address, one.listeners, one.origins, one.backends,
                    one.certificates, one.streams, one.host_regexes, one.refusals, one.authorities);
  };
  if (rest(*this) != rest(other)) return false;
  return (sets == other.sets && actions == other.actions) ||
         std::ranges::equal(sets, other.sets, same_set);
}

Branch for_plain_http(ActionId action) { return {{scheme_is("http")}, action}; }

Respond upgrade_required() { return {426, "the route takes only https"}; }

std::string describe(const BackendTls& tls) {
  std::string text =
      fmt::format("as {}, trusting {}", tls.server_name,
                  tls.authorities.empty() ? "the system's CAs" : join(tls.authorities, ", "));
  if (!tls.alternative_names.empty()) text += ", expecting " + join(tls.alternative_names, " or ");
  if (!tls.client_certificate.empty()) text += ", showing " + tls.client_certificate;
  return text;
}

std::string describe(const ClientValidation& clients) {
  return fmt::format("{}, signed by {}", clients.is_optional ? "optional" : "required",
                     join(clients.authorities, " or "));
}

std::string longer_path(const Route& first, const Route& second) {
  return fmt::format("{} is longer than {}", first.path,
                     second.path.empty() ? "an empty path" : second.path);
}

std::string set_heading(std::string_view kind, std::string_view host) {
  if (kind == name_of(HostKind::kAny)) return "the hostless set";
  return fmt::format("set {}{}", host,
                     kind == name_of(HostKind::kSuffix) ? " (any number of labels)" : "");
}

}  // namespace minke
