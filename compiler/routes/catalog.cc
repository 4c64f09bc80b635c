#include "compiler/routes/catalog.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace minke::routes {
namespace {

using manifest::Manifests;
using manifest::Object;
using manifest::Objects;
using Name = std::pair<std::string_view, std::string_view>;

constexpr auto kNameOf = [](const auto& object) {
  return Name(object->name_space, object->name.value);
};

template <typename T>
const T* find_named(const Objects<T>& objects, Name name) {
  const auto found = std::ranges::lower_bound(objects, name, {}, kNameOf);
  return found != objects.end() && kNameOf(*found) == name ? found->get() : nullptr;
}

bool is_default_class(const manifest::IngressClass& candidate) {
  const manifest::Entry* mark = candidate.annotation("ingressclass.kubernetes.io/is-default-class");
  return mark != nullptr && mark->value.value == "true";
}

// What the API server keeps from the stored object, and what routing depends on.
template <typename T>
std::shared_ptr<const T> applied_over(const T& stored, const T& written) {
  auto applied = std::make_shared<T>(written);
  applied->stored = false;
  if (!stored.uid.empty()) applied->uid = stored.uid;
  if (!stored.created.empty()) applied->created = stored.created;
  if constexpr (std::is_same_v<T, manifest::Service>) {
    if (written.cluster_ip.empty() && written.external_name.empty())
      applied->cluster_ip = stored.cluster_ip;
  }
  return applied;
}

}  // namespace

Catalog::Catalog(Manifests input) : objects_(std::move(input)) {
  manifest::for_each_kind([this](auto kind) {
    auto all = std::exchange(objects_.*kind, {});
    std::ranges::sort(all, {}, [](const auto& object) {
      return std::tuple(kNameOf(object), std::string_view(object->source->name()),
                        object->span.line, object->span.column);
    });
    auto& kept = objects_.*kind;
    for (auto& object : all) {
      // Objects with only a generateName each get a name of their own.
      if (kept.empty() || object->name.value.empty() || object->name_is_prefix ||
          kNameOf(kept.back()) != kNameOf(object)) {
        kept.push_back(std::move(object));
      } else {
        duplicates_.push_back({kept.back().get(), object.get()});
        copies_.push_back(std::move(object));
      }
    }
  });
  for (const auto& slice : objects_.slices)
    slices_[{slice->name_space, slice->service}].push_back(slice.get());
  // Of several defaults, the API server takes the newest, and then the first by name.
  for (const auto& candidate : objects_.classes) {
    if (is_default_class(*candidate) &&
        (default_class_ == nullptr || candidate->created > default_class_->created)) {
      default_class_ = candidate.get();
    }
  }
  whole_ = routes::is_whole(objects_);
}

bool is_whole(const Manifests& objects) {
  return objects.from_cluster || std::ranges::any_of(objects.services, [](const auto& service) {
           return !service->uid.empty();
         });
}

const manifest::Service* Catalog::service(std::string_view name_space,
                                          std::string_view name) const {
  return find_named(objects_.services, {name_space, name});
}

const manifest::Endpoints* Catalog::endpoints(std::string_view name_space,
                                              std::string_view name) const {
  return find_named(objects_.endpoints, {name_space, name});
}

const manifest::Secret* Catalog::secret(std::string_view name_space, std::string_view name) const {
  return find_named(objects_.secrets, {name_space, name});
}

const manifest::KongService* Catalog::kong_service(std::string_view name_space,
                                                   std::string_view name) const {
  return find_named(objects_.kong_services, {name_space, name});
}

const manifest::IngressClass* Catalog::ingress_class(std::string_view name) const {
  return find_named(objects_.classes, {"", name});
}

const manifest::Claim* Catalog::claim(std::string_view name) const {
  return find_named(objects_.claims, {"", name});
}

std::span<const manifest::EndpointSlice* const> Catalog::slices(
    const manifest::Service& service) const {
  const auto found = slices_.find({service.name_space, service.name.value});
  if (found == slices_.end()) return {};
  return found->second;
}

Manifests overlay(Manifests base, Manifests input) {
  std::unordered_set<std::string> replaced;
  manifest::for_each_kind([&](auto kind) {
    std::unordered_map<std::string, size_t> stored;
    for (size_t i = 0; i < (base.*kind).size(); ++i) stored.emplace((base.*kind)[i]->id(), i);
    for (auto& object : input.*kind) {
      const auto found = stored.find(object->id());
      if (found == stored.end()) continue;
      object = applied_over(*(base.*kind)[found->second], *object);
      replaced.insert(found->first);
    }
    std::erase_if(base.*kind, [&](const auto& object) { return replaced.contains(object->id()); });
  });
  std::erase_if(base.findings,
                [&](const Finding& finding) { return replaced.contains(finding.object); });
  manifest::append(base, std::move(input));
  return base;
}

}  // namespace minke::routes
