#include "compiler/manifest/kinds/kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "compiler/manifest/kinds/metadata.h"
#include "compiler/manifest/kinds/readers.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

struct TypeName {
  std::string_view api_version;
  std::string_view kind;
};

struct Kind {
  TypeName name;
  const Shape& (*shape)();
  Object& (*add)(Manifests&);
  void (*read)(const Field&, Object&);
  Coverage coverage = Coverage::kComplete;
  std::string_view removed_in;  // The release of Kubernetes that stopped serving it.

  bool is_namespaced() const { return name.kind != "IngressClass" && name.kind != "Claim"; }
};

template <auto kList, auto kMakeShape, auto kRead>
constexpr Kind make_kind(TypeName name, Coverage coverage = Coverage::kComplete,
                         std::string_view removed_in = {}) {
  using Pointer = typename std::remove_cvref_t<decltype(Manifests().*kList)>::value_type;
  using Typed = std::remove_const_t<typename Pointer::element_type>;
  return {
      .name = name,
      .shape = []() -> const Shape& {
        static const Shape shape = kMakeShape();
        return shape;
      },
      .add = [](Manifests& into) -> Object& {
        const auto object = std::make_shared<Typed>();
        (into.*kList).push_back(object);
        return *object;
      },
      .read = [](const Field& root, Object& object) { kRead(root, static_cast<Typed&>(object)); },
      .coverage = coverage,
      .removed_in = removed_in};
}

using M = Manifests;
constexpr Coverage kComplete = Coverage::kComplete, kPartial = Coverage::kPartial;

// Of a kind's versions, the one to recommend comes first.
constexpr std::array kKinds = {
    make_kind<&M::ingresses, ingress_shape, read_ingress>({"networking.k8s.io/v1", "Ingress"}),
    make_kind<&M::ingresses, legacy_ingress_shape, read_ingress>(
        {"networking.k8s.io/v1beta1", "Ingress"}, kComplete, "1.22"),
    make_kind<&M::ingresses, legacy_ingress_shape, read_ingress>({"extensions/v1beta1", "Ingress"},
                                                                 kComplete, "1.22"),
    make_kind<&M::classes, ingress_class_shape, read_ingress_class>(
        {"networking.k8s.io/v1", "IngressClass"}),
    make_kind<&M::classes, ingress_class_shape, read_ingress_class>(
        {"networking.k8s.io/v1beta1", "IngressClass"}, kComplete, "1.22"),
    make_kind<&M::services, service_shape, read_service>({"v1", "Service"}, kPartial),
    make_kind<&M::slices, endpoint_slice_shape, read_endpoint_slice>(
        {"discovery.k8s.io/v1", "EndpointSlice"}, kPartial),
    make_kind<&M::slices, endpoint_slice_shape, read_endpoint_slice>(
        {"discovery.k8s.io/v1beta1", "EndpointSlice"}, kPartial, "1.25"),
    make_kind<&M::endpoints, endpoints_shape, read_endpoints>({"v1", "Endpoints"}, kPartial),
    make_kind<&M::secrets, secret_shape, read_secret>({"v1", "Secret"}, kPartial),
    make_kind<&M::kong_services, kong_service_shape, read_kong_service>(
        {"k8s.cdiscount.com/v1alpha1", "KongService"}),
    make_kind<&M::kong_services, apim_service_shape, read_apim_service>(
        {"apim.cdiscount.com/v1alpha1", "KongService"}),
    make_kind<&M::kong_routes, kong_route_shape, read_kong_route>(
        {"k8s.cdiscount.com/v1alpha1", "KongRoute"}),
    make_kind<&M::kong_routes, apim_route_shape, read_apim_route>(
        {"apim.cdiscount.com/v1alpha1", "KongRoute"}),
    make_kind<&M::points, ingress_point_shape, read_ingress_point>(
        {"minke.org/v1alpha1", "IngressPoint"}),
    make_kind<&M::points, ingress_point_shape, read_ingress_point>({"v1", "IngressPoint"}),
    make_kind<&M::claims, claim_shape, read_claim>({"minke.org/v1alpha1", "Claim"}),
};

template <typename Predicate>
const Kind* find_kind_if(Predicate fits) {
  const auto found = std::ranges::find_if(kKinds, fits, &Kind::name);
  return found == kKinds.end() ? nullptr : &*found;
}

const Kind* find_kind(TypeName type) {
  return find_kind_if([&](const TypeName& ours) {
    return ours.kind == type.kind && ours.api_version == type.api_version;
  });
}

std::string_view group_of(std::string_view api_version) {
  return api_version.substr(0, api_version.contains('/') ? api_version.find('/') : 0);
}

bool resembles(std::string_view word, std::string_view ours) {
  return closest(word, std::span(&ours, 1)).has_value();
}

// The kind that was most likely meant. A group of somebody else's has a dot, and is not like ours.
const Kind* find_near_miss(TypeName type) {
  const std::string_view group = group_of(type.api_version);
  const auto same_name = [&](const TypeName& ours) {
    return equals_ignoring_case(type.kind, ours.kind) &&
           (!group.contains('.') || resembles(group, group_of(ours.api_version)));
  };
  const auto same_version = [&](const TypeName& ours) {
    if (type.api_version != ours.api_version) return false;
    return type.kind.empty() ? !group.empty() : resembles(type.kind, ours.kind);
  };
  const Kind* meant = find_kind_if(same_name);
  return meant ? meant : find_kind_if(same_version);
}

TypeName type_of(const Node& object) {
  return {object.string_at("apiVersion"), object.string_at("kind")};
}

void hand_in(Report& report, const std::string& id, const Origin& origin, Manifests& into) {
  for (Finding& finding : report.findings) {
    finding.source = origin.source;
    finding.object = id;
    finding.helm_template = origin.helm_template;
    into.findings.push_back(std::move(finding));
  }
}

bool has_error(const Report& report) {
  return std::ranges::any_of(
      report.findings, [](const Finding& finding) { return finding.severity == Severity::kError; });
}

void report_removed(const Field& root, const Kind& kind) {
  const auto [version, name] = kind.name;
  const Kind* current =
      find_kind_if([&](const TypeName& ours) { return ours.kind == kind.name.kind; });
  Finding& finding = root["apiVersion"].report(
      kRemovedApiVersion,
      fmt::format("{} {} was removed in Kubernetes {}", version, name, kind.removed_in));
  finding.fix = fmt::format("write apiVersion: {}{}", current->name.api_version,
                            name == "Ingress" ? ingress_migration(root) : "");
}

void describe(const Field& root, const Kind& kind, const Origin& origin, Object& object) {
  object.kind = kind.name.kind;
  object.api_version = {std::string(kind.name.api_version), root["apiVersion"].span()};
  read_metadata(root["metadata"], object);
  if (kind.is_namespaced()) {
    object.name_space = root["metadata"]["namespace"].string();
    if (object.name_space.empty()) object.name_space = origin.options.default_namespace;
  }
  object.source = origin.source;
  object.span = root.span();
  object.last_line = root.node().last_line;
  object.helm_template = origin.helm_template;
  object.content_hash = hash64(kind.name.api_version, hash_content(root.node()));
}

void read_kind(const Node& node, const Kind& kind, const Origin& origin, Manifests& into) {
  Report report;
  const Field root(node, report);
  Object& object = kind.add(into);
  describe(root, kind, origin, object);
  check_shape(root, kind.shape(), kind.coverage);
  const bool decodes = !has_error(report);
  const size_t decoding_findings = report.findings.size();
  if (kind.coverage == kComplete) validate_metadata(root["metadata"], kind.is_namespaced());
  kind.read(root, object);
  // The server does not validate what it cannot decode: a misspelt field is not also a missing one.
  if (!decodes) report.findings.resize(decoding_findings);
  object.invalid = has_error(report);
  if (!kind.removed_in.empty()) report_removed(root, kind);
  if (!report.findings.empty()) hand_in(report, object.id(), origin, into);
}

void report_near_miss(const Field& root, TypeName type, TypeName meant) {
  const bool kind_is_right = type.kind == meant.kind;
  const Field field = root[kind_is_right ? "apiVersion" : "kind"];
  const std::string message =
      type.api_version.empty() ? "this object has no apiVersion"
      : type.kind.empty()
          ? "this object has no kind"
          : fmt::format("{} has no kind {}", in_quotes(type.api_version), in_quotes(type.kind));
  field.report(kUnknownKind, message).notes = {
      fmt::format("did you mean apiVersion: {}, kind: {}?", meant.api_version, meant.kind)};
}

void read_other(const Node& node, TypeName type, const Origin& origin, Manifests& into) {
  const bool has_body = node.find("metadata") || node.find("spec");
  const bool is_object = !type.api_version.empty() && !type.kind.empty();
  if (!is_object && !has_body) return;
  Report report;
  const Field root(node, report);
  if (const Kind* meant = find_near_miss(type)) {
    if (meant->name.kind == "Secret") origin.source->conceal(node.span.line, node.last_line);
    report_near_miss(root, type, meant->name);
  } else if (const Node* kind = node.find("kind"); is_object && kind->replaces_line != 0) {
    root["kind"]
        .report(kDuplicateKey,
                fmt::format("this kind replaces the one on line {}", kind->replaces_line))
        .fix = "put --- between two objects";
  }
  if (is_object || !report.findings.empty()) ++into.object_count;
  hand_in(report, "", origin, into);
}

// What `jq .items` prints.
void refuse_bare_list(const Node& list, const Origin& origin, Manifests& into) {
  const auto is_ours = [](const Node& node) { return find_kind(type_of(node)) != nullptr; };
  if (std::ranges::none_of(list.children, is_ours)) return;
  origin.source->conceal(list.span.line, list.last_line);
  Report report;
  Field(list, report).report(kWrongType, "a document must be one object, not a list").fix =
      "make it the items of an object with apiVersion: v1 and kind: List";
  hand_in(report, "", origin, into);
  ++into.object_count;
}

void read_as(const Node& node, TypeName type, const Origin& origin, Manifests& into) {
  if (const Kind* kind = find_kind(type)) {
    if (type.kind == "Secret") origin.source->conceal(node.span.line, node.last_line);
    ++into.object_count;
    read_kind(node, *kind, origin, into);
  } else if (is_list(node)) {
    for (const Node& item : node.find("items")->children) read_item(item, node, origin, into);
  } else {
    read_other(node, type, origin, into);
  }
}

}  // namespace

void read_object(const Node& object, const Origin& origin, Manifests& into) {
  if (object.is(NodeType::kList)) return refuse_bare_list(object, origin, into);
  read_as(object, type_of(object), origin, into);
}

bool is_list(const Node& document) {
  const Node* items = document.find("items");
  return items && !items->is(NodeType::kMap) && document.string_at("kind").ends_with("List");
}

void read_item(const Node& item, const Node& list, const Origin& origin, Manifests& into) {
  TypeName type = type_of(item);
  if (type.api_version.empty() && type.kind.empty()) {
    type = type_of(list);
    type.kind.remove_suffix(std::string_view("List").size());
  }
  if (item.is(NodeType::kMap)) read_as(item, type, origin, into);
}

bool is_passed_over(std::string_view key, std::span<const Node> earlier) {
  if (key == "fieldsV1") return true;
  if (key != "spec" && key != "status" && key != "data" && key != "metadata") return false;
  TypeName type;
  for (const Node& entry : earlier | std::views::reverse | std::views::take(8)) {
    if (entry.key == "apiVersion" && type.api_version.empty()) type.api_version = entry.text;
    if (entry.key == "kind" && type.kind.empty()) type.kind = entry.text;
  }
  const auto same_kind = [&](const TypeName& ours) { return ours.kind == type.kind; };
  return !type.api_version.empty() && !type.kind.empty() && !find_kind_if(same_kind);
}

}  // namespace minke::manifest
