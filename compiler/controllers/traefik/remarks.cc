#include "compiler/controllers/traefik/remarks.h"

#include <map>

#include "compiler/controllers/traefik/layout.h"
#include "compiler/controllers/traefik/providers/ingress_paths.h"
#include "runtime/base/text.h"

namespace minke::traefik {

std::vector<routes::Remark> remarks(std::span<const routes::Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options) {
  constexpr size_t kMostNamed = 10;
  const Sources sources = sources_for(declarations, catalog, options);
  // Other settings, or objects in other files, could bring these back. So none is proven unchanged.
  std::map<std::string, std::pair<const manifest::Object*, std::string>> partly_absent;
  for (const Router& router : make_routers(sources)) {
    const std::string why =
        router.removal ? router.removal->reason : why_unheard(router, sources.options);
    if (!why.empty() && !router.is_default)
      partly_absent.try_emplace(router.object->id(), router.object, why);
  }
  std::vector<routes::Remark> all;
  for (const auto& [id, absent] : partly_absent) {
    if (all.size() <= kMostNamed) {
      all.push_back({all.size() < kMostNamed
                         ? fmt::format("left out: a router of {}, since {}", id, absent.second)
                         : fmt::format("left out: routers of {}; see minke lint",
                                       plural(partly_absent.size() - kMostNamed, "more object"))});
    }
    all.back().left_out.push_back(absent.first);
  }
  routes::Remark nested, foreign;
  for (const routes::Declaration* declaration : declarations) {
    const manifest::Object* object = declaration->object;
    if (object->kind != IngressRoute::kKind) {
      if (as_ingress(*declaration) == nullptr || !declaration->passed_limit.empty())
        foreign.left_out.push_back(object);
    } else if (!static_cast<const IngressRoute*>(object)->parents.empty()) {
      nested.left_out.push_back(object);
    }
  }
  nested.text = fmt::format("left out: {} with parentRefs, whose parents' requests are unknown",
                            plural(nested.left_out.size(), "IngressRoute"));
  foreign.text = fmt::format("left out: {} that the model of Traefik does not read",
                             plural(foreign.left_out.size(), "object"));
  for (routes::Remark* remark : {&nested, &foreign}) {
    if (!remark->left_out.empty()) all.push_back(std::move(*remark));
  }
  return all;
}

}  // namespace minke::traefik
