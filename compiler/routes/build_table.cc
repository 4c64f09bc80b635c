#include "compiler/routes/build_table.h"

#include <algorithm>
#include <set>

#include "compiler/routes/front_ends.h"
#include "compiler/routes/https_only.h"
#include "compiler/routes/nginx/model.h"
#include "compiler/routes/order.h"
#include "compiler/routes/secrets.h"
#include "compiler/routes/table_parts.h"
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
  TakenNames by_older;
  std::map<std::string, size_t> certificates;  // By host, the place in the table's list.
  std::set<std::string> stream_names;
};

// Adds one object to the table.
class ObjectAdder {
 public:
  ObjectAdder(const Declaration& declaration, const Closure* closure, const TableOptions& options,
              Table& table, TableParts& parts)
      : declaration_(declaration),
        closure_(closure),
        options_(options),
        table_(table),
        parts_(parts),
        origin_(parts.add_origin(declaration)) {}

  void add(Taken& taken) {
    if (options_.profile == Profile::kIngressNginx) {
      // Its routes depend on the other objects of its hosts, and come later.
      for (const TlsRule& rule : declaration_.tls) add_certificates(rule, taken);
      return;
    }
    if (closure_ == nullptr && is_unregistered()) return;
    for (const PathRule& rule : declaration_.paths) add_path(rule);
    if (declaration_.default_backend) add_default(*declaration_.default_backend);
    for (const TlsRule& rule : declaration_.tls) add_certificates(rule, taken);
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
    return declaration_.missing_kong_service ||
           parts_.backend(declaration_.paths[0].backend).problem == BackendProblem::kServiceMissing;
  }

  Route route_to(const BackendRef& ref, const Field& written, Pattern pattern) {
    Route route{.pattern = std::move(pattern),
                .methods = declaration_.methods,
                .origin = origin_,
                .field = written.path,
                .place = place_of(written.span)};
    if (closure_ != nullptr) {
      route.status = closure_->status;
      route.note = closure_->reason;
    } else if (!ref.resource.empty() || !may_reach(ref)) {
      route.status = 503;
      route.note =
          ref.resource.empty()
              ? "its Service is in another namespace"
              : fmt::format("its backend is the resource {}, and no Service", ref.resource);
    } else {
      route.backend = parts_.backend(ref).index;
      route.policy = parts_.policy(policy_for(table_.backends[*route.backend]));
    }
    return route;
  }

  Policy policy_for(const Backend& backend) const {
    Policy policy = declaration_.policy;
    if (declaration_.host_of_backend) {
      policy.host =
          to_string(HostPort{backend.name, parse_integer<uint16_t>(backend.port).value_or(80)});
      if (policy.host.ends_with(":80")) policy.host.resize(policy.host.size() - 3);
    }
    return policy;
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
    parts_.routes_of(host.kind, canonical_host(host.name.value)).push_back(std::move(route));
  }

  void add_default(const BackendRef& ref) {
    Field written = ref.name;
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
    for (const Field* written : hosts_of(rule, declaration_)) {
      Certificate offer{canonical_host(written->value), name_space(), rule.secret.value, origin_};
      if (!may_use(offer.host) || taken.by_older.bars(declaration_, offer.host)) continue;
      const auto [place, is_new] =
          taken.certificates.emplace(offer.host, table_.certificates.size());
      if (is_new) {
        table_.certificates.push_back(std::move(offer));
      } else if (Certificate& first = table_.certificates[place->second];
                 options_.is_for_minke() && !works(first) && works(offer)) {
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
    if (taken.by_older.bars(declaration_, rule.listens_on.value)) return;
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
};

}  // namespace

Table build_table(const std::vector<const Declaration*>& declarations, const Catalog& catalog,
                  const TableOptions& options, const Closures& closures,
                  std::vector<Takeover>* takeovers) {
  Table table{.profile = options.profile};
  TableParts parts(table, catalog, options.backends);
  const std::vector<const Declaration*> none;
  Taken taken{catalog,
              {options.is_for_minke() ? declarations : none, catalog, options.host_owners}};
  for (const Declaration* declaration : declarations) {
    const auto closed = closures.find(declaration->object);
    ObjectAdder(*declaration, closed != closures.end() ? &closed->second : nullptr, options, table,
                parts)
        .add(taken);
  }
  parts.finish();
  for (Set& set : table.sets) order_routes(set.routes, options.profile, declarations);
  if (options.is_for_minke()) {
    std::vector<Takeover> found =
        leave_out_taken_paths(table.sets, declarations, options.host_owners);
    std::ranges::copy(taken.by_older.takeovers(), std::back_inserter(found));
    if (takeovers != nullptr) *takeovers = std::move(found);
    std::vector<bool> https_only(declarations.size());
    for (size_t i = 0; i < declarations.size(); ++i)
      https_only[i] = forbids_plain_http(*declarations[i], options.ignored_annotations);
    for (Set& set : table.sets) require_https(set, https_only, table, parts);
  }
  if (options.profile == Profile::kIngressNginx)
    nginx::add_sets(declarations, catalog, options, closures, table, parts);
  std::ranges::sort(table.certificates, {}, &Certificate::host);
  return table;
}

std::string literal_prefix(std::string_view regex) {
  std::string prefix;
  for (size_t i = regex.starts_with('^') ? 1 : 0; i < regex.size(); ++i) {
    if (regex[i] == '\\' && i + 1 < regex.size() && !is_alnum(regex[i + 1])) {
      prefix += regex[++i];
    } else if (!has_regex_syntax(regex.substr(i, 1))) {
      prefix += regex[i];
    } else {
      const bool last_is_optional = std::string_view("*?{").contains(regex[i]);
      if (last_is_optional && !prefix.empty()) prefix.pop_back();
      break;
    }
  }
  return prefix;
}

}  // namespace minke::routes
