#include "compiler/apis/point/api.h"

#include <algorithm>

#include "compiler/apis/point/objects.h"
#include "runtime/base/json.h"

namespace minke::lint {
// Each is defined in the file of its name, under rules/.
extern const Rule kClaimConflict, kMissingClaim, kTlsModeMismatch;
}  // namespace minke::lint

namespace minke::point {
namespace {

Json claim_fields(routes::Addresses addresses) {
  if (addresses.empty()) return Json::object();
  return {{"address", *std::ranges::min_element(addresses)}};
}

Json point_fields(bool network, routes::Addresses addresses) {
  if (addresses.empty()) return Json::object();
  return {{"address", network ? Json() : Json(*std::ranges::min_element(addresses))},
          {"loadBalancer", network ? routes::load_balancer(addresses) : Json()}};
}

void report_status(const routes::StatusContext& context,
                   std::vector<routes::ObjectStatus>& statuses) {
  const auto complete = [](uint32_t, routes::ObjectStatus& status) {
    status.fields = std::bind_front(
        point_fields, static_cast<const manifest::IngressPoint&>(*status.object).network);
  };
  add_selected(context, manifest::IngressPoint::kKind, complete, statuses);
  if (const manifest::Claim* claim = context.catalog.claim(context.selection.claim))
    statuses.push_back({.object = claim, .fields = claim_fields});
}

}  // namespace

routes::Api api() {
  using namespace manifest;
  const auto point = version<ingress_point_shape, read_ingress_point>;
  return {
      .kinds = {kind_for<IngressPoint>(
                    {.plural = "ingresspoints",
                     .is_crd = true,
                     .versions = {point("minke.org/v1alpha1", {}), point("v1", {}).only_in_files()},
                     .declare = routes::declare_as<IngressPoint, routes::declare_point>}),
                kind_for<Claim>(
                    {.plural = "claims",
                     .role = Role::kSetting,
                     .is_crd = true,
                     .versions = {version<claim_shape, read_claim>("minke.org/v1alpha1")}})},
      .rules = {&lint::kClaimConflict, &lint::kMissingClaim, &lint::kTlsModeMismatch},
      .report_status = report_status};
}

}  // namespace minke::point
