#include "compiler/routes/lowering.h"

#include <algorithm>
#include <set>

#include "compiler/routes/front_ends.h"
#include "compiler/routes/order.h"
#include "compiler/routes/regex_text.h"
#include "compiler/routes/secrets.h"
#include "runtime/base/text.h"

namespace minke::routes {
namespace {

// A namespace and a Secret's name become a path under --tls-dir. Only a bad object's can fail this.
bool is_folder_name(std::string_view name) {
  return !name.empty() && is_alnum(name[0]) &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '-' || c == '.'; });
}

// What several objects may ask for, and only the first gets.
struct Taken {
  const Catalog& catalog;
  const TakenNames* by_older = nullptr;
  std::map<std::string, size_t> certificates;  // By host, the place in the table's list.
  std::set<std::string> stream_names;

  bool bars(const Declaration& declaration, std::string_view name) const {
    return by_older != nullptr && by_older->bars(declaration, name);
  }
};

// Adds one object to the table.
class ObjectAdder {
 public:
  ObjectAdder(Lowering& lowering, uint32_t origin)
      : declaration_(*lowering.declarations[origin]),
        closure_(lowering.closure_of(declaration_)),
        options_(lowering.options),
        table_(lowering.table),
        parts_(lowering.parts),
        origin_(origin) {}

  void add_certificates(Taken& taken) {
    for (const TlsRule& rule : declaration_.tls) add_certificates(rule, taken);
  }

  void add(Taken& taken) {
    if (closure_ == nullptr && is_unregistered()) return;
    for (const PathRule& rule : declaration_.paths) add_path(rule);
    if (declaration_.default_backend) add_default(*declaration_.default_backend);
    add_certificates(taken);
    if (declaration_.stream) add_stream(*declaration_.stream, taken);
  }

 private:
  const std::string& name_space() const { return declaration_.object->name_space; }
  bool may_use(std::string_view host) const {
    return options_.host_owners.allows(host, name_space());
  }
  bool may_reach(const BackendRef& ref) const {
    return options_.allow_cross_namespace || ref.name_space == name_space();
  }

  bool is_unregistered() {
    if (!declaration_.needs_backend || declaration_.paths.empty()) return false;
    return declaration_.missing_holder ||
           parts_.backend(declaration_.paths[0].backend).problem == BackendProblem::kServiceMissing;
  }

  Route route_to(const BackendRef& ref, const Written& written, Pattern pattern) {
    Route route{.pattern = std::move(pattern),
                .conditions = declaration_.conditions,
                .origin = origin_,
                .field = written.path,
                .place = place_of(written.span)};
    if (closure_ != nullptr) {
      route.action = table_.add(Respond{closure_->status, closure_->reason});
    } else if (!ref.resource.empty()) {
      route.action = table_.add(Respond{
          503, fmt::format("its backend is the resource {}, and no Service", ref.resource)});
    } else if (!may_reach(ref)) {
      route.action = table_.add(Respond{503, "its Service is in another namespace"});
    } else {
      route.action = action_for(parts_.backend(ref).index);
      if (declaration_.https_only) route.branches = {parts_.https_only()};
    }
    return route;
  }

  ActionId action_for(BackendId id) {
    if (!declaration_.forward) return parts_.plain_forward(id);
    if (own_action_ && minke::backend_of(table_.actions[*own_action_]) == id) return *own_action_;
    Forward forward = *declaration_.forward;
    forward.shares.emplace_back().to = id;
    if (declaration_.host_of_backend) {
      const Backend& backend = table_.backends[id];
      std::string host =
          to_string(HostPort{backend.name, parse_integer<uint16_t>(backend.port).value_or(80)});
      if (host.ends_with(":80")) host.resize(host.size() - 3);
      forward.edits.host = Template::literal(host);
    }
    return own_action_.emplace(table_.add(std::move(forward)));
  }

  void add_path(const PathRule& rule) {
    const HostRule& host = declaration_.hosts[rule.host];
    if (!may_use(host.name.value)) return;
    Pattern pattern = rule.pattern;
    if (!rule.regex_error.empty()) {
      pattern = {MatchKind::kStringPrefix, literal_prefix(pattern.text)};
      if (closure_ == nullptr || pattern.text.size() <= 1) return;
    }
    Route route = route_to(rule.backend, rule.path, std::move(pattern));
    route.path = rule.path.value;
    std::vector<Route>& routes = parts_.routes_of(host.kind, canonical_host(host.name.value));
    // A Route is large, and most hosts have one object.
    if (routes.empty()) routes.reserve(declaration_.paths.size() / declaration_.hosts.size());
    routes.push_back(std::move(route));
  }

  void add_default(const BackendRef& ref) {
    Written written = ref.name;
    written.path.erase(
        std::min(written.path.find('.', std::string_view("spec.").size()), written.path.size()));
    std::set<std::string> hosts;
    for (const HostRule& host : declaration_.hosts) {
      const auto [name, is_new] = hosts.insert(canonical_host(host.name.value));
      if (is_new && may_use(*name))
        parts_.routes_of(host.kind, *name).push_back(route_to(ref, written, {}));
    }
  }

  void add_certificates(const TlsRule& rule, Taken& taken) {
    if (!is_folder_name(rule.secret.value) || !is_folder_name(name_space())) return;
    const auto works = [&](const Certificate& certificate) {
      return is_servable(taken.catalog.secret(certificate.name_space, certificate.secret));
    };
    for (const Written* written : hosts_of(rule, declaration_)) {
      Certificate offer{canonical_host(written->value), name_space(), rule.secret.value, origin_};
      if (!may_use(offer.host) || taken.bars(declaration_, offer.host)) continue;
      const auto [place, is_new] =
          taken.certificates.emplace(offer.host, table_.certificates.size());
      if (is_new) {
        table_.certificates.push_back(std::move(offer));
      } else if (Certificate& first = table_.certificates[place->second];
                 options_.controller->is_own() && !works(first) && works(offer)) {
        first = std::move(offer);
      }
    }
  }

  void add_stream(const StreamRule& rule, Taken& taken) {
    const bool tcp = rule.mode == StreamMode::kTcp;
    Stream stream{.mode = rule.mode,
                  .host = tcp ? "" : canonical_host(rule.listens_on.value),
                  .port = rule.port,
                  .origin = origin_,
                  .place = place_of(rule.listens_on.span)};
    // A closed port is best left unbound. A closed name must stay, or an HTTP host would answer for
    // it.
    if (tcp ? closure_ != nullptr : stream.host.empty() || !may_use(stream.host)) return;
    if (taken.bars(declaration_, rule.listens_on.value)) return;
    if (!taken.stream_names.insert(fmt::format("{}:{}", stream.host, stream.port)).second) return;
    if (closure_ != nullptr) {
      stream.mode = StreamMode::kPassthrough;
    } else {
      stream.secret = rule.secret.value;
      if (may_reach(rule.backend)) stream.backend = parts_.backend(rule.backend).index;
    }
    table_.streams.push_back(std::move(stream));
  }

  const Declaration& declaration_;
  const Closure* closure_;
  const TableOptions& options_;
  Table& table_;
  TableParts& parts_;
  uint32_t origin_;
  std::optional<ActionId> own_action_;  // The last one that was made for this object alone.
};

}  // namespace

void add_as_declared(Lowering& lowering, const TakenNames* taken_names) {
  Taken taken{lowering.catalog, taken_names};
  for (uint32_t origin = 0; origin < lowering.declarations.size(); ++origin)
    ObjectAdder(lowering, origin).add(taken);
  lowering.parts.finish();
  for (Set& set : lowering.table.sets)
    order_routes(set.routes, lowering.options.controller->longest_path_first,
                 lowering.declarations);
}

void add_certificates(Lowering& lowering) {
  Taken taken{lowering.catalog};
  for (uint32_t origin = 0; origin < lowering.declarations.size(); ++origin)
    ObjectAdder(lowering, origin).add_certificates(taken);
}

}  // namespace minke::routes
