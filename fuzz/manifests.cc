// Input: a file of manifests. Whatever compiles gives an artifact that loads, that decodes to the
// same table, and that routes as the naive matcher does.
#include "compiler/driver/build.h"
#include "compiler/link/link.h"
#include "compiler/yaml/encoding.h"
#include "fuzz/harness/probes.h"
#include "fuzz/harness/target.h"
#include "runtime/artifact/decode.h"
#include "runtime/model/explain.h"
#include "runtime/router/router.h"
#include "tests/unit/served.h"

namespace minke::fuzz {
namespace {

void check_findings(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    require(!finding.rule.empty() && !finding.message.empty(), "a finding says what is wrong");
    require(finding.source && finding.span.line > 0, "a finding has a place", finding.message);
    require(finding.span.line <= finding.source->text().size() + 2, "the place is in the file",
            finding.message);
  }
}

void check_same_route(const Router& router, const Explainer& explainer, const Request& request) {
  RequestPath path;
  if (path.assign(request.target) != PathFault::kNone) return;
  const format::Route* found = routed(router, request, path);
  const Outcome expected = explainer.decide(request);
  require((found != nullptr) == (expected.route != nullptr),
          "both matchers find a route, or neither", request.url());
  if (found == nullptr) return;
  require(found->origin == expected.route->origin &&
              router.artifact().text(found->field) == expected.route->field,
          "both matchers find the same route", request.url());
  if (!expected.upstream) return;
  require(served(router, *found, path).target == expected.upstream->path + expected.upstream->query,
          "both matchers send the same target", request.url());
}

void check_artifact(const Table& table) {
  const auto linked = link::link_artifact(table, {});
  require(linked.has_value(), "a table links", linked ? "" : linked.error());
  const auto artifact = Artifact::from_bytes(linked->bytes);
  require(artifact.has_value(), "what was compiled loads", artifact ? "" : artifact.error());
  require(decode_table(**artifact) == table, "the artifact decodes to its table");
  const auto router = Router::create(*artifact, MatcherKind::kTable);
  require(router.has_value(), "what was compiled can be served", router ? "" : router.error());
  const Explainer explainer(table);
  for (const Request& request : probes_for(table)) check_same_route(**router, explainer, request);
}

void check_profile(const manifest::Manifests& manifests, const routes::Controller* profile) {
  const bool is_model = !profile->is_own();
  const auto built = driver::build(manifests, {.selection = {.all_classes = true},
                                               .table = {.controller = profile},
                                               .to_serve = !is_model,
                                               .skip_invalid = true});
  require(built.has_value(), "a selection of all classes is clear");
  check_findings(built->findings);
  if (built->refused) return;
  if (!is_model) return check_artifact(built->table);
  const Explainer explainer(built->table);
  for (const Request& request : probes_for(built->table)) {
    const Outcome outcome = explainer.decide(request);
    require(outcome.upstream || outcome.status != 0 || !outcome.is(Outcome::Kind::kAnswered),
            "every request has a fate", request.url());
  }
}

void check_gateways(const manifest::Manifests& manifests) {
  const driver::BuildOptions options{.to_serve = true, .skip_invalid = true};
  const auto builds = driver::build_each(driver::declare(manifests, options), options);
  require(builds.has_value(), "every table is planned");
  for (const driver::Build& build : *builds) {
    if (build.plan.parent != nullptr && !build.plan.is_assumed && !build.refused)
      check_artifact(build.table);
  }
}

}  // namespace

void check_input(std::string_view input) {
  const auto source =
      std::make_shared<const Source>("input.yaml", manifest::to_utf8(std::string(input)));
  const manifest::Manifests manifests = manifest::read_source(source, {});
  check_findings(manifests.findings);
  if (manifests.object_count == 0) return;
  for (const routes::Controller* profile : routes::profiles()) {
    check_profile(manifests, profile);
  }
  check_gateways(manifests);
}

}  // namespace minke::fuzz
