// The provider kubernetesIngressNGINX, which reads ingress-nginx's annotations and writes Traefik's
// own rules for them.
#include <algorithm>
#include <map>
#include <set>

#include "compiler/controllers/traefik/providers/nginx_annotations.h"
#include "compiler/objects/words.h"
#include "compiler/routes/regex_text.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

// The oldest Ingress that asks for something gets it.
struct Claimant {
  const NginxIngress* ingress = nullptr;
  const routes::BackendRef* ref = nullptr;
  std::string doubt;

  void offer(const NginxIngress& other, std::string_view what) {
    if (ingress == nullptr) ingress = &other;
    if (ingress != &other && ingress->object().created.empty()) {
      doubt = fmt::format("{} and {} both want {}, and neither is created yet",
                          ingress->object().id(), other.object().id(), what);
    }
  }
};

std::string path_key(const NginxIngress& ingress, const IngressPath& path) {
  return fmt::format("{} {} {} {}", ingress.object().name_space, path.host,
                     static_cast<int>(path.type), path.rule.path.value);
}

std::string cookie_rule(const std::string& name, std::string_view value) {
  return fmt::format(
      R"(HeaderRegexp("Cookie", {}))",
      go_quoted(fmt::format(R"((^|;\s*){}={}(;|$))", routes::quote_meta(name), value)));
}

// What a request must have to go to the canary, and to stay away from it. Either may be empty.
std::pair<std::string, std::string> canary_rules(const NginxIngress& canary) {
  const std::string header = canary.text("canary-by-header"),
                    cookie = canary.text("canary-by-cookie"),
                    value = canary.text("canary-by-header-value"),
                    pattern = canary.text("canary-by-header-pattern");
  const auto header_rule = [&](std::string_view matcher, std::string_view wanted) {
    return fmt::format("{}({}, {})", matcher, go_quoted(header), go_quoted(wanted));
  };
  std::vector<std::string> always, never;
  if (!header.empty()) {
    always.push_back(!value.empty()     ? header_rule("Header", value)
                     : !pattern.empty() ? header_rule("HeaderRegexp", pattern)
                                        : header_rule("Header", "always"));
    if (value.empty() && pattern.empty()) never.push_back(header_rule("Header", "never"));
  }
  if (!cookie.empty()) {
    always.push_back(never.empty()
                         ? cookie_rule(cookie, "always")
                         : fmt::format("({} && !{})", cookie_rule(cookie, "always"), never[0]));
    never.push_back(cookie_rule(cookie, "never"));
  }
  return {join(always, " || "), join(never, " || ")};
}

class NginxTranslator {
 public:
  NginxTranslator(const Sources& sources, std::vector<Router>& routers)
      : sources_(sources), routers_(routers) {}

  void run() {
    for (uint32_t origin = 0; origin < sources_.declarations.size(); ++origin) {
      if (as_ingress(*sources_.declarations[origin]) != nullptr)
        ingresses_.push_back({sources_.declarations[origin], origin});
    }
    // Undated objects have yet to be created. Of equal ages, the higher name comes first.
    std::ranges::stable_sort(ingresses_, std::greater(),
                             [](const NginxIngress& one) { return one.object().id(); });
    std::ranges::stable_sort(ingresses_, {}, [](const NginxIngress& one) {
      return std::pair(one.object().created.empty(), std::string_view(one.object().created));
    });
    std::erase_if(ingresses_, [&](const NginxIngress& one) { return add_if_removed(one); });
    const auto is_canary = [](const NginxIngress& one) { return one.flag("canary") == true; };
    for (const NginxIngress& ingress : ingresses_) {
      if (!is_canary(ingress)) survey(ingress);
    }
    for (const NginxIngress& ingress : ingresses_) {
      if (is_canary(ingress)) attach_canary(ingress);
    }
    for (const NginxIngress& ingress : ingresses_) {
      if (!is_canary(ingress)) add_ingress(ingress);
    }
  }

 private:
  static Router router_at(const NginxIngress& ingress, Written at) {
    return {.object = &ingress.object(),
            .origin = ingress.origin,
            .at = std::move(at),
            .tls = Router::Tls::kBoth};
  }

  bool add_if_removed(const NginxIngress& ingress) {
    std::optional<Removal> removal = ingress.removal(sources_.options);
    if (removal) routers_.emplace_back(router_at(ingress, removal->at)).removal = removal;
    return removal.has_value();
  }

  void survey(const NginxIngress& ingress) {
    for (const std::string& alias : comma_items(ingress.text("server-alias")))
      aliases_[to_lower(alias)].offer(ingress, "the alias " + alias);
    for (const manifest::IngressRule& rule : as_ingress(*ingress.declaration)->rules) {
      const std::string& host = rule.host.value;
      hosts_.insert(host);
      if (ingress.flag("use-regex") == true || !ingress.text("rewrite-target").empty())
        regex_hosts_.insert(host);
      if (const std::string snippet = ingress.text("server-snippet"); !snippet.empty())
        server_snippets_.emplace(host, snippet);
    }
    for (const IngressPath& path : paths_of(*ingress.declaration))
      primaries_[path_key(ingress, path)] = &path.rule.backend;
    if (as_ingress(*ingress.declaration)->rules.empty() && ingress.declaration->default_backend)
      catch_all_.offer(ingress, "to be the default backend");
  }

  routes::Resolution resolve(const routes::BackendRef& ref) const {
    return routes::resolve(ref, sources_.catalog, sources_.lookup);
  }

  // A canary belongs to its primary's Service, and so to every path that leads there.
  void attach_canary(const NginxIngress& canary) {
    for (const IngressPath& path : paths_of(*canary.declaration)) {
      const routes::BackendRef& ref = path.rule.backend;
      const auto primary = primaries_.find(path_key(canary, path));
      if (primary == primaries_.end()) {
        routers_.emplace_back(router_at(canary, path.rule.path))
            .remove("no other Ingress of its namespace has this canary's host, path and pathType",
                    path.rule.path);
        continue;
      }
      if (primary->second->key() == ref.key() || resolve(ref).backend.endpoints.empty()) continue;
      Claimant& by_path = canaries_by_path_[primary->first];
      Claimant& by_service = canaries_[primary->second->key()];
      by_path.offer(canary, "to be the canary of one path");
      if (by_path.ingress == &canary) {
        by_service.offer(canary, "to be the canary of one Service");
        by_service.ingress = &canary;
        by_service.ref = &ref;
      }
      if (!by_path.doubt.empty()) by_service.doubt = by_path.doubt;
    }
  }

  std::string host_rule_for(const NginxIngress& ingress, const std::string& host,
                            Router& router) const {
    if (host.empty()) return "";
    std::vector<std::string> rules = {fmt::format("Host({})", go_quoted(host))};
    for (const std::string& alias : comma_items(ingress.text("server-alias"))) {
      const Claimant& claimant = aliases_.at(to_lower(alias));
      if (hosts_.contains(to_lower(alias))) continue;
      if (!claimant.doubt.empty()) router.doubt = claimant.doubt;
      if (claimant.ingress == &ingress || !claimant.doubt.empty())
        rules.push_back(fmt::format("Host({})", go_quoted(alias)));
    }
    return rules.size() == 1 ? rules[0] : "(" + join(rules, " || ") + ")";
  }

  std::string path_rule_for(const IngressPath& path) const {
    const std::string& text = path.rule.path.value;
    if (text.empty()) return "";
    if (path.type == manifest::PathType::kExact) return fmt::format("Path({})", go_quoted(text));
    if (!regex_hosts_.contains(path.host)) return strict_prefix_rule(text);
    return fmt::format("PathRegexp({})", go_quoted("(?i)^" + text));
  }

  void add_ingress(const NginxIngress& ingress) {
    const routes::Declaration& declaration = *ingress.declaration;
    if (ingress.flag("ssl-passthrough") == true) return add_passthrough(ingress);
    for (const IngressPath& path : paths_of(declaration)) {
      if (!path.rule.backend.resource.empty()) continue;
      Router router = router_at(ingress, path.rule.path);
      router.name =
          normal_name(fmt::format("{}-{}-rule-{}-path-{}", ingress.object().name_space,
                                  ingress.object().name.value, path.rule.host, path.number));
      router.servers = {ingress.server_for(path.rule.backend)};
      const std::string rule =
          both_rules(host_rule_for(ingress, path.host, router), path_rule_for(path));
      add_with_canary(ingress, path.host, rule, std::move(router));
      add_www_redirect(ingress, path.host);
    }
    if (declaration.default_backend && declaration.default_backend->resource.empty())
      add_defaults(ingress);
  }

  void add_passthrough(const NginxIngress& ingress) {
    for (const routes::HostRule& host : ingress.declaration->hosts) {
      if (host.kind == HostKind::kAny) continue;
      Router& router =
          routers_.emplace_back(router_at(ingress, ingress.place_of("ssl-passthrough")));
      router.implicit = true;
      router.tls = Router::Tls::kYes;
      router.priority = INT32_MAX;
      router.set_rule(fmt::format("Host({})", go_quoted(host.name.value)), /*is_v2=*/false);
      router.steps = {
          unknown_step(fmt::format("{} passes TLS through to its backend (content {:x})",
                                   ingress.object().id(), ingress.object().content_hash))};
    }
  }

  void add_defaults(const NginxIngress& ingress) {
    const routes::Declaration& declaration = *ingress.declaration;
    Router common = router_at(ingress, {});
    place_at_default(declaration, common);
    if (as_ingress(declaration)->rules.empty()) {
      if (catch_all_.ingress != &ingress) return;
      common.servers = {{*declaration.default_backend}};
      common.priority = kLowestPriority;
      common.doubt = catch_all_.doubt;
      common.set_rule(R"(PathPrefix("/"))", /*is_v2=*/false);
      return routers_.push_back(std::move(common));
    }
    std::set<std::string> hosts;
    for (const routes::HostRule& host : declaration.hosts) hosts.insert(host.name.value);
    common.servers = {ingress.server_for(*declaration.default_backend)};
    if (hosts.size() > 1) {
      common.namesake = &ingress.object();
      common.doubt = fmt::format(
          "the default backend of {} has one router for all its hosts, and Traefik gives it to any "
          "one",
          ingress.object().id());
    }
    for (const std::string& host : hosts) {
      Router router = common;
      const std::string rule = host_rule_for(ingress, host, router);
      add_router(ingress, host, rule, std::move(router));
      add_www_redirect(ingress, host);
    }
  }

  void add_with_canary(const NginxIngress& ingress, const std::string& host,
                       const std::string& rule, Router router) {
    const auto found = canaries_.find(router.servers[0].ref.key());
    if (found == canaries_.end()) return add_router(ingress, host, rule, std::move(router));
    const NginxIngress& canary = *found->second.ingress;
    if (!found->second.doubt.empty()) router.doubt = found->second.doubt;
    const int64_t total =
        std::clamp<int64_t>(canary.number("canary-weight-total").value_or(0), 100, UINT32_MAX);
    const int64_t weight =
        std::clamp<int64_t>(canary.number("canary-weight").value_or(0), 0, total);
    const Server primary = router.servers[0], other = ingress.server_for(*found->second.ref);
    const auto add_for = [&](const std::string& wanted, const Server& server) {
      Router extra = router;
      extra.name.clear();
      extra.servers = {server};
      add_router(ingress, host, fmt::format("({}) && ({})", rule, wanted), std::move(extra));
    };
    const auto [always, never] = canary_rules(canary);
    if (!always.empty()) add_for(always, other);
    if (!never.empty() && weight > 0) add_for(never, primary);
    router.servers = {primary, other};
    router.servers[0].weight = total - weight;
    router.servers[1].weight = weight;
    std::erase_if(router.servers, [](const Server& server) { return server.weight == 0; });
    add_router(ingress, host, rule, std::move(router));
  }

  void add_router(const NginxIngress& ingress, const std::string& host, const std::string& rule,
                  Router router) {
    if (rule.empty()) router.remove("it has neither a host nor a path", router.at);
    router.set_rule(rule, /*is_v2=*/false);
    router.steps = ingress.early_steps();
    Router root = router;
    if (const auto added = ingress.add_later_steps(router); !added)
      router.remove(added.error(), router.at);
    add_the_rest(ingress, host, router);
    if (const std::optional<Step> step = ingress.app_root(); step && !router.removal) {
      if (step->location.empty()) {
        router.steps.insert(router.steps.begin() + std::ssize(root.steps), *step);
      } else {
        // It is one router to Traefik. Apart, each of the two does one thing, which a proof can
        // follow.
        root.implicit = true;
        root.name.clear();
        root.steps.push_back(*step);
        for (Term& term : root.rule) term.push_back({Matcher::On::kPath, "", "/"});
        routers_.push_back(std::move(root));
      }
    }
    routers_.push_back(std::move(router));
  }

  void add_the_rest(const NginxIngress& ingress, const std::string& host, Router& router) const {
    const auto of_host = server_snippets_.find(host);
    const std::string snippets = ingress.text("configuration-snippet") +
                                 (of_host != server_snippets_.end() ? of_host->second : "");
    if (!snippets.empty()) {
      router.steps.push_back(
          unknown_step(fmt::format("minke has no model of how Traefik runs snippets (content {})",
                                   fingerprint(snippets).substr(0, 12))));
    }
    if (ingress.find("default-backend") != nullptr &&
        resolve(router.servers[0].ref).problem == routes::BackendProblem::kNoReadyEndpoints) {
      router.steps.push_back(
          unknown_step("its Service has no ready endpoints, and default-backend " +
                       ingress.text("default-backend") + " may stand in"));
    }
    if (ingress.flag("enable-cors") == true)
      router.not_understood = {"enable-cors, as Traefik's headers middleware does it"};
    const bool buffers = ingress.find("proxy-request-buffering") != nullptr
                             ? ingress.text("proxy-request-buffering") == "on"
                             : sources_.options.proxy_request_buffering;
    if (const manifest::Entry* size = ingress.find("proxy-body-size"); size != nullptr && buffers)
      router.settings[size->key.value] = {std::string(trim(size->value.value)),
                                          routes::cause::kTuning, ingress.object().id()};
  }

  void add_www_redirect(const NginxIngress& ingress, const std::string& host) {
    if (ingress.flag("from-to-www-redirect") != true || host.empty() || host.starts_with('*'))
      return;
    const std::string from = host.starts_with("www.") ? host.substr(4) : "www." + host;
    if (hosts_.contains(from) || !www_hosts_.insert(from).second) return;
    Router& router =
        routers_.emplace_back(router_at(ingress, ingress.place_of("from-to-www-redirect")));
    router.implicit = true;
    router.set_rule(fmt::format("Host({})", go_quoted(from)), /*is_v2=*/false);
    router.steps = {redirect_to_host(host)};
  }

  const Sources& sources_;
  std::vector<Router>& routers_;
  std::vector<NginxIngress> ingresses_;  // The oldest first.
  std::set<std::string> hosts_, regex_hosts_, www_hosts_;
  std::map<std::string, std::string> server_snippets_;          // By host.
  std::map<std::string, const routes::BackendRef*> primaries_;  // By path_key().
  std::map<std::string, Claimant> aliases_, canaries_by_path_;
  std::map<std::string, Claimant> canaries_;  // By the key of the primary's backend.
  Claimant catch_all_;
};

}  // namespace

void add_nginx_routers(const Sources& sources, std::vector<Router>& routers) {
  NginxTranslator(sources, routers).run();
}

}  // namespace minke::traefik
