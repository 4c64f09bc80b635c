// Traefik's dynamic configuration: the routers that its providers make of the objects.
#pragma once

#include "compiler/controllers/traefik/objects.h"
#include "compiler/controllers/traefik/options.h"
#include "compiler/controllers/traefik/rule.h"
#include "compiler/controllers/traefik/steps.h"
#include "compiler/routes/build_table.h"
#include "compiler/routes/settings.h"

namespace minke::traefik {

inline constexpr int64_t kLowestPriority = INT32_MIN;  // That of a default backend.

// One Service's share of a router's requests.
struct Server {
  enum class Scheme : uint8_t { kHttp, kH2c, kHttps, kUncheckedHttps, kUncheckedGrpcs };

  routes::BackendRef ref;
  uint64_t weight = 1;
  Scheme scheme = Scheme::kHttp;
  bool passes_host = true;
};

// Why Traefik has no router for something that is written.
struct Removal {
  std::string reason;
  Written at;
  const manifest::Object* holder = nullptr;  // Null: the router's own object.
};

struct Router {
  const manifest::Object* object = nullptr;  // Null for one that an entry point adds.
  uint32_t origin = 0;
  Written at;             // The path or the match that it stands for.
  bool implicit = false;  // An annotation adds it beside the router of that path.
  bool is_default = false;
  std::string name;  // Unique within its provider. Empty if no other could have it.

  std::string rule_text;
  Rule rule;
  int64_t priority = 0;
  std::vector<std::string> entry_points;  // None: the default ones.
  enum class Tls : uint8_t { kNo, kYes, kBoth } tls = Tls::kNo;

  std::vector<Step> steps;
  std::vector<Server> servers;
  routes::Settings settings;  // All else that it does, such as its other middlewares.

  std::vector<std::string> not_understood;  // See Extras.

  std::optional<Removal> removal;
  std::string doubt;                           // Why it may be absent.
  const manifest::Object* namesake = nullptr;  // Whose router of the same name may replace it.

  // The first reason stays.
  void remove(std::string reason, Written where, const manifest::Object* holder = nullptr);

  // Also sets the priority, unless that is set.
  void set_rule(std::string text, bool is_v2);
};

// What the providers work from.
struct Sources {
  std::span<const routes::Declaration* const> declarations;
  const routes::Catalog& catalog;
  routes::BackendOptions lookup;
  Options options;
  bool reads_nginx_annotations = false;  // The provider of Ingresses is kubernetesIngressNGINX.
};

Sources sources_for(std::span<const routes::Declaration* const> declarations,
                    const routes::Catalog& catalog, const routes::TableOptions& options);

// Those of every provider, with the removed ones.
std::vector<Router> make_routers(const Sources& sources);

// Each adds those of the objects that it reads.
void add_ingress_routers(const Sources& sources, std::vector<Router>& routers);
void add_nginx_routers(const Sources& sources, std::vector<Router>& routers);
void add_crd_routers(const Sources& sources, std::vector<Router>& routers);

// As Traefik names things: each run of punctuation becomes one dash.
std::string normal_name(std::string_view text);

// (Path("/a") || PathPrefix("/a/"))
std::string strict_prefix_rule(std::string_view path);

}  // namespace minke::traefik
