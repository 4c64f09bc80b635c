#include "compiler/controllers/nginx/remarks.h"

#include <algorithm>
#include <set>

#include "compiler/controllers/nginx/servers.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

// Only the oldest canary of a primary counts, and files do not say which that is.
void add_second_canaries(const Configuration& configuration, std::vector<routes::Remark>& remarks) {
  std::set<const Ingress*> seen;
  for (const auto& [primary, bids] : configuration.canaries) {
    const Ingress& first = *bids.front().ingress;
    for (const Bid& bid : bids) {
      if (bid.ingress == &first || !first.object().created.empty() ||
          !seen.insert(bid.ingress).second)
        continue;
      remarks.push_back({fmt::format("the canary {} would replace {}, if it were the older",
                                     bid.ingress->name(), first.name()),
                         {&bid.ingress->object()}});
    }
  }
}

// Its primary may be in other files, so a change to such a canary is not known to be harmless.
void add_lone_canaries(const Configuration& configuration, std::vector<routes::Remark>& remarks) {
  std::set<const Ingress*> seen;
  for (const CanaryBid& bid : configuration.canary_bids) {
    if (!bid.primary.empty() || !seen.insert(bid.ingress).second) continue;
    remarks.push_back(
        {fmt::format("the canary {} has a path with no primary in the input", bid.ingress->name()),
         {&bid.ingress->object()}});
  }
}

void add_idle_canaries(const std::vector<Ingress>& ingresses, const HostOwners& owners,
                       std::vector<routes::Remark>& remarks) {
  if (std::ranges::none_of(ingresses,
                           [](const Ingress& one) { return one.settings.canary.has_value(); }))
    return;
  std::vector<const Ingress*> order(ingresses.size());
  std::ranges::transform(ingresses, order.begin(), [](const Ingress& one) { return &one; });
  const Configuration configuration = configure(order, owners);
  add_lone_canaries(configuration, remarks);
  add_second_canaries(configuration, remarks);
}

}  // namespace

std::vector<routes::Remark> remarks(std::span<const Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options) {
  const GlobalSettings global = read_global_settings(declarations, catalog, options);
  std::vector<routes::Remark> remarks;
  std::vector<const manifest::Object*> other_kinds;
  for (const Declaration* declaration : declarations) {
    const manifest::Object& object = *declaration->object;
    if (object.kind != "Ingress") {
      other_kinds.push_back(&object);
      continue;
    }
    const Settings settings = read_settings(object, global);
    if (const Rejection* reason = settings.reason_to_drop()) {
      remarks.push_back(
          {fmt::format("left out: {}/{}, since ingress-nginx drops an Ingress whose {} {}",
                       object.name_space, object.name.value, short_key(*reason->annotation),
                       reason->fault),
           {&object}});
    }
  }
  if (global.source != nullptr) {
    remarks.push_back({fmt::format("ingress-nginx's settings are those of the ConfigMap {}/{}",
                                   global.source->name_space, global.source->name.value)});
  } else if (!remarks.empty() || catalog.is_whole()) {
    remarks.push_back(
        {"ingress-nginx's default settings are assumed; give its ConfigMap with "
         "--controller-config"});
  }
  if (!other_kinds.empty()) {
    remarks.push_back({fmt::format("left out: {} of kinds that ingress-nginx does not read",
                                   plural(other_kinds.size(), "object")),
                       other_kinds});
  }
  if (!catalog.is_whole())
    add_idle_canaries(admit({declarations.begin(), declarations.end()}, global),
                      options.host_owners, remarks);
  return remarks;
}

}  // namespace minke::nginx
