#include "compiler/objects/metadata.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/objects/names.h"
#include "compiler/objects/timestamp.h"
#include "compiler/yaml/limits.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

std::vector<Entry> read_entries(const Field& map) {
  std::vector<Entry> entries;
  entries.reserve(map.entries().size());
  for (const Field& entry : map.entries()) {
    if (entry.node().key != kLastApplied) entries.push_back({entry.key(), entry.text()});
  }
  return entries;
}

// The server overlooks a final dash, together with the character before it.
Fault name_prefix(std::string_view text) {
  if (text.size() < 2 || !text.ends_with('-')) return dns_subdomain(text);
  return dns_subdomain(std::string(text.substr(0, text.size() - 2)) + "a");
}

void validate_name(const Field& metadata) {
  const Field name = metadata["name"], prefix = metadata["generateName"];
  prefix.check_if_set(name_prefix);
  if (!name.view().empty() || prefix.view().empty()) {
    name.require(dns_subdomain);
  } else if (const Fault fault = dns_subdomain(prefix.string().substr(0, 58) + "xxxxx")) {
    name.report(kInvalidValue, "the generated name " + *fault).span = prefix.span();
  }
}

// The server blames the map, not the entry.
void report_entry(const Field& map, std::string_view what, const Text& text,
                  std::string_view fault) {
  map.report(kInvalidValue, fmt::format("{} {} {}", what, in_quotes(text.value), fault)).span =
      text.span;
}

void validate_labels(const Field& labels) {
  for (const Field& label : labels.entries()) {
    if (const Fault fault = qualified_name(label.node().key))
      report_entry(labels, "label key", label.key(), *fault);
    if (const Fault fault = label_value(label.view()))
      report_entry(labels, "label value", label.text(), *fault);
  }
}

void validate_annotations(const Field& annotations) {
  size_t bytes = 0;
  for (const Field& annotation : annotations.entries()) {
    const std::string_view key = annotation.node().key;
    if (const Fault fault = qualified_name(to_lower(key)))
      report_entry(annotations, "annotation key", annotation.key(), *fault);
    bytes += key.size() + annotation.view().size();
  }
  if (bytes > kMaxAnnotationBytes) {
    annotations.report(kInvalidValue, fmt::format("annotations take {} bytes, and may take {}",
                                                  bytes, kMaxAnnotationBytes));
  }
}

// The server names these fields without the owner's index.
void validate_owner(const Field& owner, const std::string& list_path) {
  for (const char* key : {"apiVersion", "kind", "name", "uid"}) {
    if (owner[key].view().empty()) owner[key].report_missing().field = list_path + "." + key;
  }
  const Field version = owner["apiVersion"];
  if (version.view().ends_with('/') || std::ranges::count(version.view(), '/') > 1) {
    version.report_invalid("must be VERSION or GROUP/VERSION").field = list_path + ".apiVersion";
  }
  if ((version.view() == "v1" || version.view() == "/v1") && owner["kind"].view() == "Event") {
    owner.report(kInvalidValue, "an Event cannot be an owner").field = list_path;
  }
}

void validate_owners(const Field& owners) {
  const Node* controller = nullptr;
  for (const Field& owner : owners.elements()) {
    validate_owner(owner, owners.path());
    if (!owner["controller"].boolean(false)) continue;
    // The server drops an owner that is given twice.
    if (controller && controller->string_at("uid") != owner["uid"].view()) {
      owners.report(kConflictingFields, "only one owner may be the controller").span = owner.span();
    }
    controller = &owner.node();
  }
}

// Of a custom kind, the server only warns about a finalizer without a prefix.
void validate_finalizers(const Field& finalizers, bool is_custom) {
  bool orphans = false, deletes = false;
  for (const Field& finalizer : finalizers.elements()) {
    const std::string_view name = finalizer.view();
    if (const Fault fault = qualified_name(name))
      report_entry(finalizers, "finalizer", finalizer.text(), *fault);
    orphans |= name == "orphan";
    deletes |= name == "foregroundDeletion";
    const bool standard = name == "kubernetes" || name == "orphan" || name == "foregroundDeletion";
    if (!standard && !is_custom && !name.contains('/')) {
      finalizer.report_invalid("needs a prefix, as in example.com/cleanup");
    }
  }
  if (orphans && deletes) {
    finalizers.report(kConflictingFields, "orphan and foregroundDeletion exclude each other");
  }
}

}  // namespace

Shape metadata_shape() {
  const Shape owner = fields({{"apiVersion", kString},
                              {"kind", kString},
                              {"name", kString},
                              {"uid", kString},
                              {"controller", kBool},
                              {"blockOwnerDeletion", kBool}});
  const Shape manager = fields({{"manager", kString},
                                {"operation", kString},
                                {"apiVersion", kString},
                                {"time", kTime},
                                {"fieldsType", kString},
                                {"fieldsV1", kAny},
                                {"subresource", kString}});
  return fields({{"name", kString},
                 {"namespace", kString},
                 {"labels", map_of(kString)},
                 {"annotations", map_of(kString)},
                 {"generateName", kString},
                 {"uid", kString},
                 {"resourceVersion", kString},
                 {"generation", kInt64},
                 {"creationTimestamp", kTime},
                 {"deletionTimestamp", kTime},
                 {"deletionGracePeriodSeconds", kInt64},
                 {"selfLink", kString},
                 {"ownerReferences", list_of(owner)},
                 {"finalizers", list_of(kString)},
                 {"managedFields", list_of(manager)}});
}

Shape object_shape(const Shape& spec, const Shape& status, const Shape& metadata) {
  Shape shape =
      fields({{"apiVersion", kString}, {"kind", kString}, {"metadata", metadata}, {"spec", spec}});
  if (!status.members.empty()) shape.members.push_back({"status", status});
  return shape;
}

Shape partial_object_shape(std::initializer_list<Shape::Member> members) {
  Shape shape = fields(members);
  shape.members.push_back({"metadata", fields({{"name", kString}, {"namespace", kString}})});
  return shape;
}

void read_metadata(const Field& metadata, Object& object) {
  const Field name = metadata["name"], prefix = metadata["generateName"];
  object.name_is_prefix = name.view().empty() && prefix;
  object.name = object.name_is_prefix ? prefix.text() : name.text();
  object.uid = metadata["uid"].string();
  object.created = utc_timestamp(metadata["creationTimestamp"].view()).value_or("");
  object.labels = read_entries(metadata["labels"]);
  object.annotations = read_entries(metadata["annotations"]);
}

void validate_metadata(const Field& metadata, bool namespaced, bool is_custom) {
  validate_name(metadata);
  if (namespaced) metadata["namespace"].check_if_set(dns_label);
  validate_labels(metadata["labels"]);
  validate_annotations(metadata["annotations"]);
  validate_owners(metadata["ownerReferences"]);
  validate_finalizers(metadata["finalizers"], is_custom);
}

}  // namespace minke::manifest
