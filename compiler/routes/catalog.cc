#include "compiler/routes/catalog.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "compiler/objects/kind.h"

namespace minke::routes {
namespace {

using manifest::Manifests;
using manifest::Object;

using Name = std::pair<std::string_view, std::string_view>;

constexpr auto kNameOf = [](const auto& object) {
  return Name(object->name_space, object->name.value);
};

bool is_default_class(const manifest::IngressClass& candidate) {
  const manifest::Entry* mark = candidate.annotation("ingressclass.kubernetes.io/is-default-class");
  return mark != nullptr && mark->value.value == "true";
}

// What the API server keeps from the stored object, and what routing depends on.
std::shared_ptr<const Object> applied_over(const Object& stored, const Object& written) {
  const std::shared_ptr<Object> applied = written.type->copy(written);
  applied->stored = false;
  if (!stored.uid.empty()) applied->uid = stored.uid;
  if (!stored.created.empty()) applied->created = stored.created;
  if (written.kind == manifest::Service::kKind) {
    auto& service = static_cast<manifest::Service&>(*applied);
    if (service.cluster_ip.empty() && service.external_name.empty())
      service.cluster_ip = static_cast<const manifest::Service&>(stored).cluster_ip;
  }
  return applied;
}

}  // namespace

Catalog::Catalog(Manifests input) : objects_(std::move(input)) {
  for (auto& [kind, kept] : objects_.store.lists()) {
    auto all = std::exchange(kept, {});
    std::ranges::sort(all, {}, [](const auto& object) {
      return std::tuple(kNameOf(object), std::string_view(object->source->name()),
                        object->span.line, object->span.column);
    });

    for (auto& object : all) {
      // Objects with only a generateName each get a name of their own.
      if (kept.empty() || object->name.value.empty() || object->name_is_prefix ||
          kNameOf(kept.back()) != kNameOf(object)) {
        kept.push_back(std::move(object));
      } else if (object->type->role != manifest::Role::kData) {
        duplicates_.push_back({kept.back().get(), object.get()});
        copies_.push_back(std::move(object));
      }
    }
  }

  for (const auto* slice : all<manifest::EndpointSlice>())
    slices_[{slice->name_space, slice->service}].push_back(slice);
  // Of several defaults, the API server takes the newest, and then the first by name.
  for (const auto* candidate : all<manifest::IngressClass>()) {
    if (is_default_class(*candidate) &&
        (default_class_ == nullptr || candidate->created > default_class_->created)) {
      default_class_ = candidate;
    }
  }
  whole_ = routes::is_whole(objects_);
}

bool is_whole(const Manifests& objects) {
  return objects.from_cluster ||
         std::ranges::any_of(objects.store.all<manifest::Service>(),
                             [](const auto* service) { return !service->uid.empty(); });
}

const Object* Catalog::find(std::string_view kind, std::string_view name_space,
                            std::string_view name) const {
  const manifest::Store::List& list = objects_.store.of_kind(kind);
  const auto found = std::ranges::lower_bound(list, Name(name_space, name), {}, kNameOf);
  return found != list.end() && kNameOf(*found) == Name(name_space, name) ? found->get() : nullptr;
}

const manifest::Service* Catalog::service(std::string_view name_space,
                                          std::string_view name) const {
  return find<manifest::Service>(name_space, name);
}

const manifest::Endpoints* Catalog::endpoints(std::string_view name_space,
                                              std::string_view name) const {
  return find<manifest::Endpoints>(name_space, name);
}

const manifest::Secret* Catalog::secret(std::string_view name_space, std::string_view name) const {
  return find<manifest::Secret>(name_space, name);
}

const manifest::IngressClass* Catalog::ingress_class(std::string_view name) const {
  return find<manifest::IngressClass>("", name);
}

const manifest::Claim* Catalog::claim(std::string_view name) const {
  return find<manifest::Claim>("", name);
}

std::span<const manifest::EndpointSlice* const> Catalog::slices(
    const manifest::Service& service) const {
  const auto found = slices_.find({service.name_space, service.name.value});
  if (found == slices_.end()) return {};
  return found->second;
}

Manifests overlay(Manifests base, Manifests input) {
  std::unordered_set<std::string> replaced;
  for (auto& [kind, written] : input.store.lists()) {
    manifest::Store::List& under = base.store.lists()[kind];
    std::unordered_map<std::string, size_t> stored;
    for (size_t i = 0; i < under.size(); ++i) stored.emplace(under[i]->id(), i);
    for (auto& object : written) {
      const auto found = stored.find(object->id());
      if (found == stored.end()) continue;
      object = applied_over(*under[found->second], *object);
      replaced.insert(found->first);
    }
    std::erase_if(under, [&](const auto& object) { return replaced.contains(object->id()); });
  }
  std::erase_if(base.findings,
                [&](const Finding& finding) { return replaced.contains(finding.object); });
  manifest::append(base, std::move(input));
  return base;
}

}  // namespace minke::routes
