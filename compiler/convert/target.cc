#include "compiler/convert/target.h"

#include <algorithm>

#include "runtime/base/json.h"

namespace minke::convert {
namespace {

std::string trial_text(const ObjectName& gateway, const std::string& class_name) {
  const auto object = [&](const char* kind, const std::string& name, const Json& spec) {
    return json_text({{"apiVersion", fmt::format("{}/v1", kApiGroup)},
                      {"kind", kind},
                      {"metadata", {{"name", name}, {"namespace", gateway.name_space}}},
                      {"spec", spec}}) +
           "---\n";
  };
  Json spec = Json::parse(R"({"rules": [{"matches": [
      {"path": {"type": "RegularExpression", "value": "^/a/b.*"}},
      {"path": {"type": "PathPrefix", "value": "/a"}},
      {"path": {"type": "Exact", "value": "/h"},
       "headers": [{"type": "RegularExpression", "name": "h", "value": "^h.*"}]}]}]})");
  spec["parentRefs"] = Json::array({{{"name", gateway.name}}});
  std::string route = object("HTTPRoute", "trial", spec);
  if (class_name.empty()) return route;
  spec = Json::parse(R"({"listeners": [{"name": "http", "port": 80, "protocol": "HTTP"}]})");
  spec["gatewayClassName"] = class_name;
  return route + object("Gateway", gateway.name, spec);
}

Dialect dialect_of(const Table& trial) {
  if (trial.sets.empty()) return {};
  const std::vector<Route>& routes = trial.sets[0].routes;
  const auto first = [&](MatchKind kind) {
    return std::ranges::find(routes, kind, [](const Route& one) { return one.pattern.kind; });
  };
  const auto is_known = [&](MatchKind kind) {
    return std::ranges::all_of(
        routes, [&](const Route& one) { return one.pattern.kind != kind || one.unknown.empty(); });
  };
  return {.has_path_regexes = is_known(MatchKind::kRegex),
          .regexes_come_first =
              is_known(MatchKind::kRegex) && first(MatchKind::kRegex) < first(MatchKind::kPrefix),
          .has_value_regexes = is_known(MatchKind::kExact)};
}

}  // namespace

Result<Target> find_target(const routes::Catalog& catalog, const ObjectName& gateway,
                           const std::string& class_name) {
  manifest::Manifests objects = manifest::read_source(
      std::make_shared<const Source>("a trial route", trial_text(gateway, class_name)), {});
  for (const char* kind : {"GatewayClass", "Gateway", "ListenerSet"}) {
    for (const auto& object : catalog.objects().store.of_kind(kind)) objects.store.add(object);
    if (!class_name.empty()) break;
  }
  const driver::BuildOptions options{.selection = {.parent = gateway.text()}, .goes_on = true};
  auto builds = driver::build_each(driver::declare(std::move(objects), options), options);
  if (!builds) return fail(builds);
  const Dialect dialect = dialect_of(builds->front().table);
  return Target{gateway, class_name, dialect, std::move(builds->front())};
}

}  // namespace minke::convert
