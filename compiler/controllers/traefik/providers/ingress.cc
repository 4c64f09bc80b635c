// The provider kubernetesIngress, with its annotations traefik.ingress.kubernetes.io/*.
#include <algorithm>

#include "compiler/controllers/traefik/annotations.h"
#include "compiler/controllers/traefik/providers/ingress_paths.h"
#include "compiler/controllers/traefik/providers/references.h"
#include "compiler/objects/words.h"
#include "compiler/routes/annotations.h"
#include "compiler/routes/go_values.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

bool is_router_key(std::string_view name) {
  constexpr std::string_view kNames =
      "entrypoints middlewares pathmatcher priority rulesyntax tls tls.certresolver tls.options "
      "observability.accesslogs observability.metrics observability.tracing "
      "observability.traceverbosity";
  return has_word(kNames, name) || name.starts_with("tls.domains");
}

class IngressTranslator {
 public:
  IngressTranslator(const Sources& sources, const References& references, uint32_t origin)
      : sources_(sources),
        references_(references),
        declaration_(*sources.declarations[origin]),
        is_v2_(sources.options.is_v2_by_default),
        common_{.object = declaration_.object, .origin = origin} {
    for (const manifest::Entry& annotation : declaration_.object->annotations) {
      if (const auto name = name_under(annotation, "router.")) read_annotation(*name, annotation);
    }
    if (is_tls_off_) common_.tls = Router::Tls::kNo;
    References::finish_middlewares(common_);
  }

  void add(std::vector<Router>& routers) const {
    const size_t first = routers.size();
    for (const IngressPath& path : paths_of(declaration_)) routers.push_back(router_for(path));
    name_by_rules(std::span(routers).subspan(first));
    if (!declaration_.default_backend) return;
    Router& router = routers.emplace_back(common_);
    place_at_default(declaration_, router);
    if (as_ingress(declaration_)->rules.empty()) {
      router.name = "default-router";
    } else {
      router.remove("a default backend counts only in an Ingress without rules", router.at);
    }
    router.priority = kLowestPriority;
    router.set_rule(R"(PathPrefix("/"))", /*is_v2=*/false);
    add_backend(*declaration_.default_backend, router);
  }

 private:
  void read_annotation(const std::string& name, const manifest::Entry& annotation) {
    const std::string& value = annotation.value.value;
    const Written at{value, annotation.value.span, routes::annotation_field(annotation)};
    const auto drop = [&](std::string_view fault) {
      common_.remove(fmt::format("router.{} {}, so the whole Ingress is left out", name, fault),
                     at);
    };
    if (!is_router_key(name)) drop("is no annotation of Traefik's");
    if (name == "entrypoints") common_.entry_points = comma_items(value);
    if (name == "pathmatcher" && !value.empty()) path_matcher_ = value;
    if (name == "rulesyntax" && !value.empty()) is_v2_ = value == "v2";
    if (name.starts_with("tls")) common_.tls = Router::Tls::kYes;
    if (name == "tls") is_tls_off_ = !value.empty() && !equals_ignoring_case(value, "true");
    if (name == "priority") {
      if (!routes::parse_go_integer(value)) drop("is no whole number");
      common_.priority = routes::parse_go_integer(value).value_or(0);
    }
    if (name != "middlewares") return;
    for (const std::string& id : comma_items(value)) references_.add_middleware(id, at, common_);
  }

  std::string host_rule_for(const std::string& host) const {
    if (host.empty()) return "";
    if (!is_v2_ || !host.starts_with("*.")) return fmt::format("Host({})", go_quoted(host));
    return fmt::format("HostRegexp({})", go_quoted("{subdomain:[a-zA-Z0-9-]+}" + host.substr(1)));
  }

  std::string path_rule_for(const IngressPath& path) const {
    const std::string& text = path.rule.path.value;
    if (text.empty()) return "";
    const std::string_view matcher = path.type == manifest::PathType::kExact ? "Path"
                                     : path.type == manifest::PathType::kPrefix
                                         ? "PathPrefix"
                                         : std::string_view(path_matcher_);
    if (matcher == "PathPrefix" && sources_.options.strict_prefix_matching)
      return strict_prefix_rule(text);
    return fmt::format("{}({})", matcher, go_quoted(text));
  }

  Router router_for(const IngressPath& path) const {
    const manifest::Object& object = *declaration_.object;
    Router router = common_;
    router.at = path.rule.path;
    router.name = normal_name(fmt::format("{}-{}-{}{}", object.name_space, object.name.value,
                                          path.host, router.at.value));
    const std::string rule = both_rules(host_rule_for(path.host), path_rule_for(path));
    if (rule.empty()) router.remove("it has neither a host nor a path", router.at);
    router.set_rule(rule, is_v2_);
    add_backend(path.rule.backend, router);
    return router;
  }

  // Traefik adds a hash of the rule to the names that repeat within an Ingress.
  static void name_by_rules(std::span<Router> routers) {
    std::map<std::string, size_t> counts;
    for (const Router& router : routers) counts[router.name] += !router.removal;
    for (Router& router : routers) {
      if (counts[router.name] > 1) router.name += " for " + router.rule_text;
    }
  }

  void add_backend(const routes::BackendRef& ref, Router& router) const {
    Server server{ref};
    std::string scheme;
    bool is_native = false;
    if (const manifest::Service* service =
            sources_.catalog.service(ref.name_space, ref.name.value)) {
      for (const manifest::Entry& annotation : service->annotations) {
        const std::optional<std::string> name = name_under(annotation, "service.");
        const std::string& value = annotation.value.value;
        if (name == "serversscheme") scheme = value;
        if (name == "passhostheader") server.passes_host = routes::parse_go_bool(value) != false;
        if (name == "nativelb" || name == "nodeportlb")
          is_native |= routes::parse_go_bool(value) == true;
        if (name != "middlewares") continue;
        const std::string what = fmt::format("middlewares of {}", service->id());
        router.steps.push_back(unknown_step("minke has no model of the " + what));
        router.settings[what] = {value, routes::cause::kAccess, service->id()};
      }
    }
    references_.add_service(std::move(server), scheme, is_native, router);
  }

  const Sources& sources_;
  const References& references_;
  const routes::Declaration& declaration_;
  std::string path_matcher_ = "PathPrefix";
  bool is_v2_;
  bool is_tls_off_ = false;
  Router common_;
};

// Traefik names a service as it does a router, so a-b/c and a/b-c are one to it.
void doubt_services_of_one_name(std::span<Router> routers) {
  const auto name_of_service = [](const routes::BackendRef& ref) {
    return normal_name(
        fmt::format("{}-{}-{}", ref.name_space, ref.name.value,
                    ref.port.name.empty() ? std::to_string(ref.port.number) : ref.port.name));
  };
  std::map<std::string, std::map<std::string, const manifest::Object*>> users;
  const auto is_live = [](const Router& router) {
    return !router.removal && !router.servers.empty();
  };
  for (const Router& router : routers) {
    if (!is_live(router)) continue;
    const routes::BackendRef& ref = router.servers[0].ref;
    users[name_of_service(ref)].emplace(ref.name_space + "/" + ref.name.value, router.object);
  }
  for (Router& router : routers) {
    if (!is_live(router)) continue;
    const std::string name = name_of_service(router.servers[0].ref);
    const auto& services = users[name];
    if (services.size() < 2) continue;
    const auto &first = *services.begin(), &last = *services.rbegin();
    router.namesake = first.second != router.object ? first.second : last.second;
    router.doubt = fmt::format("the Services {} and {} are both named {}, and Traefik keeps either",
                               first.first, last.first, name);
  }
}

}  // namespace

void add_ingress_routers(const Sources& sources, std::vector<Router>& routers) {
  const References references(sources);
  for (uint32_t origin = 0; origin < sources.declarations.size(); ++origin) {
    if (as_ingress(*sources.declarations[origin]) != nullptr)
      IngressTranslator(sources, references, origin).add(routers);
  }
  doubt_services_of_one_name(routers);
}

}  // namespace minke::traefik
