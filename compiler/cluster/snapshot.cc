#include "compiler/cluster/snapshot.h"

#include <algorithm>
#include <future>

#include "compiler/cluster/api.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

// The first failure, and every other permission that is missing, so that one edit of a Role will
// do.
Result<> first_failure(std::span<const Listing> listings,
                       const std::vector<Answer<Listed>>& answers) {
  std::string message;
  std::vector<std::string> also_forbidden;
  for (size_t i = 0; i < answers.size(); ++i) {
    if (answers[i]) continue;
    if (message.empty()) {
      message = answers[i].error().message;
    } else if (answers[i].error().cause == ApiError::Cause::kForbidden) {
      also_forbidden.push_back(listings[i].describe());
    }
  }
  if (message.empty()) return {};
  return fail("{}{}{}", message, also_forbidden.empty() ? "" : "; nor may this user list ",
              join(also_forbidden, ", "));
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
  if (auto failed = first_failure(listings, answers); !failed) return failed;
  for (Answer<Listed>& listed : answers)
    std::ranges::move(listed->objects, std::back_inserter(snapshot.objects));
  return {};
}

Result<> add_listings(ApiClient& client, std::span<const Listing> listings, Snapshot& snapshot) {
  const size_t first_new = snapshot.size();
  while (!listings.empty()) {
    const size_t count = std::min(listings.size(), resources().size());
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
  for (const routes::Declaration& declaration : routes::declare_all(catalog)) {
    for (const routes::BackendRef* ref : declaration.backends()) {
      if (is_namespace_name(ref->name_space) &&
          std::ranges::count(scope.namespaces, ref->name_space) == 0) {
        others.namespaces.push_back(ref->name_space);
      }
    }
  }
  if (others.namespaces.empty()) return {};
  std::vector<Listing> listings = listings_for(others);
  std::erase_if(listings,
                [](const Listing& listing) { return listing.resource->role != Role::kBackend; });
  return listings;
}

}  // namespace

Result<Snapshot> take_snapshot(const Kubectl& kubectl, const Scope& scope) {
  for (const std::string& name : scope.namespaces) {
    if (!is_namespace_name(name)) return fail("\"{}\" cannot be the name of a namespace", name);
  }
  Snapshot snapshot{.secrets_listed = scope.secrets};
  ApiClient client(kubectl);
  Result<> read = kubectl.sign_in();
  if (read) read = client.check_setup();
  if (read) read = add_listings(client, listings_for(scope), snapshot);
  if (read && !scope.namespaces.empty())
    read = add_listings(client, backends_elsewhere(snapshot, scope), snapshot);
  if (!read) return fail(read);
  std::ranges::sort(snapshot.objects, {}, &Stored::key);
  return snapshot;
}

manifest::Manifests to_manifests(const Snapshot& snapshot) {
  manifest::Manifests all{.from_cluster = true, .secrets_listed = snapshot.secrets_listed};
  for (const Stored& stored : snapshot.objects) manifest::append(all, *stored.parsed);
  return all;
}

}  // namespace minke::cluster
