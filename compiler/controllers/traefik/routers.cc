#include "compiler/controllers/traefik/routers.h"

#include <algorithm>
#include <map>

#include "compiler/controllers/traefik/semantics.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

// A router that Traefik only later finds broken has taken the name of another by then.
void doubt_behind_broken(std::span<Router> routers) {
  std::map<std::string_view, const Router*> last_broken;
  for (const Router& router : routers) {
    if (!router.name.empty() && router.removal) last_broken[router.name] = &router;
  }
  for (Router& router : routers) {
    const auto found = last_broken.find(router.name);
    if (router.removal || found == last_broken.end()) continue;
    const Router& broken = *found->second;
    // The paths of one Ingress share all that could break them so late.
    const bool is_later_route = router.object->kind == IngressRoute::kKind && &broken > &router;
    if (broken.object != router.object || is_later_route)
      router.doubt = fmt::format("a broken router of {} may replace this one", broken.object->id());
  }
}

// Within one object the last router of a name stays. Between objects, any one does.
void settle_names(std::span<Router> routers) {
  doubt_behind_broken(routers);
  std::map<std::string_view, std::vector<Router*>> by_name;
  for (Router& router : routers) {
    if (!router.name.empty() && !router.removal) by_name[router.name].push_back(&router);
  }
  for (auto& [name, namesakes] : by_name) {
    for (size_t i = 0; i + 1 < namesakes.size(); ++i) {
      const Router& next = *namesakes[i + 1];
      if (next.object == namesakes[i]->object)
        namesakes[i]->remove(
            fmt::format("line {} has the same rule, and replaces it", next.at.span.line),
            namesakes[i]->at);
    }
    std::erase_if(namesakes, [](const Router* router) { return router->removal.has_value(); });
    for (size_t i = 0; namesakes.size() > 1 && i < namesakes.size(); ++i) {
      Router& router = *namesakes[i];
      router.namesake = namesakes[i == 0 ? 1 : 0]->object;
      router.doubt = fmt::format("{} and {} each have a router named {}, and Traefik keeps either",
                                 router.object->id(), router.namesake->id(), name);
    }
  }
}

}  // namespace

void Router::remove(std::string reason, Written where, const manifest::Object* holder) {
  if (!removal) removal = {std::move(reason), std::move(where), holder};
}

void Router::set_rule(std::string text, bool is_v2) {
  auto parsed = parse_rule(text, is_v2);
  if (!parsed) remove(parsed.error(), at);
  rule = std::move(parsed).value_or(Rule());
  if (priority == 0) priority = std::ssize(text);
  if (priority > INT64_MAX - 1000) remove("Traefik keeps so high a priority for itself", at);
  rule_text = std::move(text);
}

Sources sources_for(std::span<const routes::Declaration* const> declarations,
                    const routes::Catalog& catalog, const routes::TableOptions& options) {
  return {declarations, catalog, options.backend_lookup(),
          read_options(options.controller_settings),
          options.controller->semantics == &kNginxSemantics};
}

std::vector<Router> make_routers(const Sources& sources) {
  std::vector<Router> routers;
  (sources.reads_nginx_annotations ? add_nginx_routers : add_ingress_routers)(sources, routers);
  const size_t of_ingresses = routers.size();
  add_crd_routers(sources, routers);
  settle_names(std::span(routers).first(of_ingresses));
  settle_names(std::span(routers).subspan(of_ingresses));
  return routers;
}

std::string normal_name(std::string_view text) {
  std::string name;
  for (const char c : text) {
    if (is_alnum(c) || static_cast<uint8_t>(c) >= 0x80) {
      name += c;
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return name;
}

std::string strict_prefix_rule(std::string_view path) {
  if (path == "/") return R"(PathPrefix("/"))";
  if (path.ends_with('/')) path.remove_suffix(1);
  return fmt::format("(Path({}) || PathPrefix({}))", go_quoted(path),
                     go_quoted(std::string(path) + "/"));
}

}  // namespace minke::traefik
