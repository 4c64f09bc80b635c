#include "compiler/cluster/snapshot.h"

#include <algorithm>
#include <future>

#include "compiler/cluster/api.h"
#include "compiler/cluster/gateway_api.h"
#include "compiler/routes/controller.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

constexpr size_t kListsAtOnce = 24;

// The first failure, and every other permission that is missing, so that one edit of a Role will
// do.
Result<> first_failure(std::span<const Listing> listings,
                       const std::vector<Answer<Listed>>& answers) {
  std::string message;
  std::vector<std::string> also_forbidden;
  bool only_gateway_api = true;
  for (size_t i = 0; i < answers.size(); ++i) {
    if (answers[i]) continue;
    only_gateway_api &= !listings[i].resource->is_followed &&
                        listings[i].resource->vendor.empty() &&
                        answers[i].error().cause == ApiError::Cause::kForbidden;
    if (message.empty()) {
      message = answers[i].error().message;
    } else if (answers[i].error().cause == ApiError::Cause::kForbidden) {
      also_forbidden.push_back(listings[i].describe());
    }
  }
  if (message.empty()) return {};
  return fail("{}{}{}{}", message, also_forbidden.empty() ? "" : "; nor may this user list ",
              join(also_forbidden, ", "),
              only_gateway_api ? "; to do without Gateway API, add --no-gateway-api" : "");
}

bool holds_settings(Stored stored) {
  stored.parse();
  const auto maps = stored.parsed->store.all<manifest::ConfigMap>();
  return !maps.empty() && std::ranges::any_of(routes::profiles(), [&](const auto* controller) {
    return controller->is_settings != nullptr && controller->is_settings(*maps[0]);
  });
}

// A controller's model has defaults, and says when it assumes them. So its settings may be
// forbidden.
void sift_settings(const Listing& listing, Answer<Listed>& answer, Snapshot& snapshot) {
  if (answer && !listing.labels.empty())
    std::erase_if(answer->objects, std::not_fn(holds_settings));
  if (answer || answer.error().cause != ApiError::Cause::kForbidden) return;
  if (snapshot.warning.empty()) {
    snapshot.warning =
        fmt::format("the ingress controller's settings are not all read: this user may not list {}",
                    Listing{listing.resource, listing.name_space}.describe());
  }
  answer = Listed();
}

std::set<manifest::Need> needs_of_controllers(const manifest::Store& objects,
                                              std::string_view kind) {
  std::set<manifest::Need> needs;
  for (const routes::Controller* controller : routes::profiles()) {
    if (controller->add_needs != nullptr) controller->add_needs(objects, needs);
  }
  std::erase_if(needs, [&](const manifest::Need& need) { return need.kind != kind; });
  return needs;
}

// The ConfigMaps that controllers would read for these objects, but for those `asked` for before.
void add_settings_listings(const manifest::Store& objects, std::set<manifest::Need>& asked,
                           std::vector<Listing>& listings) {
  for (const manifest::Need& need : needs_of_controllers(objects, manifest::ConfigMap::kKind)) {
    if ((need.name_space.empty() || is_namespace_name(need.name_space)) &&
        (need.name.empty() || is_object_name(need.name)) && asked.insert(need).second) {
      listings.push_back({.resource = find_resource("v1", need.kind),
                          .name_space = need.name_space,
                          .name = need.name,
                          .labels = need.labels,
                          .is_for_settings = true});
    }
  }
}

Result<> add_side_by_side(ApiClient& client, std::span<const Listing> listings,
                          Snapshot& snapshot) {
  std::vector<std::future<Answer<Listed>>> running;
  running.reserve(listings.size());
  for (const Listing& listing : listings) {
    running.push_back(std::async(std::launch::async, [&] { return list(client, listing); }));
  }
  std::vector<Answer<Listed>> answers(running.size());
  std::ranges::transform(running, answers.begin(), [](auto& future) { return future.get(); });
  for (size_t i = 0; i < answers.size(); ++i) {
    if (listings[i].is_for_settings) sift_settings(listings[i], answers[i], snapshot);
  }
  if (auto failed = first_failure(listings, answers); !failed) return failed;
  for (Answer<Listed>& listed : answers)
    std::ranges::move(listed->objects, std::back_inserter(snapshot.objects));
  return {};
}

Result<> add_listings(ApiClient& client, std::span<const Listing> listings, Snapshot& snapshot) {
  const size_t first_new = snapshot.size();
  while (!listings.empty()) {
    const size_t count = std::min(listings.size(), kListsAtOnce);
    if (auto added = add_side_by_side(client, listings.first(count), snapshot); !added)
      return added;
    listings = listings.subspan(count);
  }
  parallel_for(snapshot.size() - first_new,
               [&](size_t i) { snapshot.objects[first_new + i].parse(); });
  return {};
}

std::vector<Listing> backends_elsewhere(const Snapshot& snapshot, const Scope& scope) {
  Scope others;
  const routes::Catalog catalog(to_manifests(snapshot));
  const auto add = [&](const std::string& name_space) {
    if (is_namespace_name(name_space) && std::ranges::count(scope.namespaces, name_space) == 0)
      others.namespaces.push_back(name_space);
  };
  for (const routes::Declaration& declaration : routes::declare_all(catalog)) {
    for (const routes::BackendRef* ref : declaration.backends()) add(ref->name_space);
  }
  for (const manifest::Need& need :
       needs_of_controllers(catalog.objects().store, manifest::Service::kKind))
    add(need.name_space);
  if (others.namespaces.empty()) return {};
  std::vector<Listing> listings = listings_for(others);
  std::erase_if(listings,
                [](const Listing& listing) { return listing.resource->role != Role::kBackend; });
  return listings;
}

// An object may be listed twice, by its name and with its namespace. Of a ConfigMap that holds both
// settings and an authority, the fuller copy stays.
void sort_without_repeats(std::vector<Stored>& objects) {
  std::ranges::sort(objects, [](const Stored& one, const Stored& other) {
    const Resource &ones = *one.key.resource, &others = *other.key.resource;
    // The address of a discovered resource differs from run to run.
    if (&ones != &others && (ones.is_discovered || others.is_discovered)) {
      return std::tie(ones.is_discovered, ones.kind, ones.group) <
             std::tie(others.is_discovered, others.kind, others.group);
    }
    if (one.key != other.key) return one.key < other.key;
    return one.source->text().size() > other.source->text().size();
  });
  const auto repeats = std::ranges::unique(objects, {}, &Stored::key);
  objects.erase(repeats.begin(), repeats.end());
}

Result<> add_all(ApiClient& client, const Scope& scope, const manifest::Store& laid_over,
                 Snapshot& snapshot) {
  std::vector<Listing> listings = listings_for(scope);
  auto gateway_api = GatewayApiListings::discover(client, scope);
  if (gateway_api) std::ranges::move(gateway_api->first(), std::back_inserter(listings));
  const auto of_vendors = snapshot.vendor_kinds->discover(client, scope);
  if (of_vendors) std::ranges::copy(*of_vendors, std::back_inserter(listings));
  // A list's failure says more than that of discovery, so it comes first.
  if (auto added = add_listings(client, listings, snapshot); !added) return added;
  if (!gateway_api)
    return fail("cannot tell whether the cluster has Gateway API: {}", gateway_api.error().message);
  if (!of_vendors)
    return fail("cannot tell which controllers' kinds the cluster has: {}",
                of_vendors.error().message);
  std::set<manifest::Need> asked;
  const auto follow = [&](const manifest::Store& objects) {
    std::ranges::move(gateway_api->next(objects), std::back_inserter(listings));
    add_settings_listings(objects, asked, listings);
  };
  listings.clear();
  follow(laid_over);
  if (!scope.namespaces.empty())
    std::ranges::move(backends_elsewhere(snapshot, scope), std::back_inserter(listings));
  // A route may lead to a ListenerSet, that to a Gateway, and that to a ConfigMap.
  for (size_t seen = 0; seen < snapshot.size() || !listings.empty(); listings.clear()) {
    for (; seen < snapshot.size(); ++seen) follow(snapshot.objects[seen].parsed->store);
    if (auto added = add_listings(client, listings, snapshot); !added) return added;
  }
  return {};
}

}  // namespace

Result<Snapshot> take_snapshot(const Kubectl& kubectl, const Scope& scope,
                               const manifest::Store& laid_over) {
  for (const std::string& name : scope.namespaces) {
    if (!is_namespace_name(name)) return fail("\"{}\" cannot be the name of a namespace", name);
  }
  Snapshot snapshot{.secrets_listed = scope.secrets};
  ApiClient client(kubectl);
  Result<> read = kubectl.sign_in();
  if (read) read = client.check_setup();
  if (read) read = add_all(client, scope, laid_over, snapshot);
  if (!read) return fail(read);
  sort_without_repeats(snapshot.objects);
  return snapshot;
}

manifest::Manifests to_manifests(const Snapshot& snapshot) {
  manifest::Manifests all{.from_cluster = true, .secrets_listed = snapshot.secrets_listed};
  for (const Stored& stored : snapshot.objects) manifest::append(all, *stored.parsed);
  return all;
}

}  // namespace minke::cluster
