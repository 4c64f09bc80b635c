#include "compiler/objects/read_object.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compiler/objects/content_hash.h"
#include "compiler/objects/foreign.h"
#include "compiler/objects/kind.h"
#include "compiler/objects/makers.h"
#include "compiler/objects/metadata.h"
#include "runtime/base/hash.h"

namespace minke::manifest {
namespace {

TypeName type_of(const Node& object) {
  return {object.string_at("apiVersion"), object.string_at("kind")};
}

void hand_in(Report& report, const std::string& id, const Document& origin, Manifests& into) {
  for (Finding& finding : report.findings) {
    finding.source = origin.source;
    finding.object = id;
    finding.helm_template = origin.helm_template;
    into.findings.push_back(std::move(finding));
  }
}

bool has_error(const Report& report) {
  return std::ranges::any_of(report.findings, [](const Finding& finding) {
    return finding.severity == Severity::kError && finding.rule != kExperimentalField.name;
  });
}

void report_removed(const Field& root, const Kind& kind, const Version& version) {
  Finding& finding = root["apiVersion"].report(
      kRemovedApiVersion,
      fmt::format("{} {} {} {}", version.api_version, kind.name,
                  kind.is_crd ? "is not served by" : "was removed in Kubernetes",
                  version.removed_in));
  finding.fix = fmt::format("write apiVersion: {}{}", kind.versions[0].api_version,
                            kind.migration != nullptr ? kind.migration(root) : "");
}

void describe(const Field& root, KindVersion type, const Document& origin, Object& object) {
  const Kind& kind = *type.kind;
  object.type = &kind;
  object.kind = kind.name;
  object.api_version = {std::string(type.version->api_version), root["apiVersion"].span()};
  read_metadata(root["metadata"], object);
  if (kind.is_namespaced()) {
    object.name_space = root["metadata"]["namespace"].string();
    if (object.name_space.empty()) object.name_space = origin.options.default_namespace;
  }
  // A single object with these fields is more likely an export that somebody goes on to edit.
  object.stored = origin.options.from_cluster ||
                  (origin.in_list && !object.uid.empty() && !object.created.empty());
  object.source = origin.source;
  object.span = root.span();
  object.last_line = root.node().last_line;
  object.helm_template = origin.helm_template;
  object.content_hash = hash64(type.version->api_version, hash_content(root.node()));
}

// The server has accepted the object, by the rules of its own version and of the update that made
// it. Of a custom kind it has checked less than minke needs, so those are judged again.
void drop_creation_rules(const Kind& kind, Report& report) {
  if (!kind.is_standard) return;
  std::erase_if(report.findings, [](const Finding& finding) {
    return finding.rule == kInvalidValue.name || finding.rule == kConflictingFields.name ||
           finding.rule == kUnknownField.name || finding.rule == kExperimentalField.name;
  });
}

void check_repeated_kind(const Field& kind) {
  const uint32_t line = kind.node().replaces_line;
  if (line == 0) return;
  kind.report(kDuplicateKey, fmt::format("this kind replaces the one on line {}", line)).fix =
      "put --- between two objects";
}

void read_kind(const Node& node, KindVersion type, const Document& origin, Manifests& into) {
  const Kind& kind = *type.kind;
  Report report;
  report.steps.reserve(256);
  const Field root(node, report);
  const std::shared_ptr<Object> made = kind.make();
  Object& object = *made;
  describe(root, type, origin, object);
  report.stored = object.stored || (!object.uid.empty() && root["metadata"]["resourceVersion"]);
  into.store.add(made);
  if (kind.role == Role::kData) {
    type.version->read(root, object);
    report.findings.clear();
    check_repeated_kind(root["kind"]);
    return hand_in(report, "", origin, into);
  }
  check_shape(root, type.version->shape(), kind.coverage);
  const bool decodes = !has_error(report);
  const size_t decoding_findings = report.findings.size();
  if (kind.coverage == Coverage::kComplete && !object.stored)
    validate_metadata(root["metadata"], kind.is_namespaced(), kind.is_crd);
  type.version->read(root, object);
  // The server does not validate what it cannot decode: a misspelt field is not also a missing one.
  if (!decodes) report.findings.resize(decoding_findings);
  if (object.stored) drop_creation_rules(kind, report);
  object.invalid = has_error(report);
  object.not_understood = std::move(report.not_understood);
  // A cluster with older CRDs still serves the version that its objects come in.
  if (!type.version->removed_in.empty() && !(kind.is_crd && object.stored))
    report_removed(root, kind, *type.version);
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

// Its lines are concealed, since it may be the half of a Secret that a stray --- cut off.
void report_stray(const Field& root, TypeName type, const Document& origin) {
  origin.source->conceal(root.node().span.line, root.node().last_line);
  const char* missing = type.api_version.empty() ? "apiVersion" : "kind";
  root[missing].report(kUnknownKind,
                       fmt::format("this is no Kubernetes object: it has no {}", missing));
}

std::string_view metadata_at(const Node& object, std::string_view key) {
  const Node* metadata = object.find("metadata");
  return metadata != nullptr ? metadata->string_at(key) : "";
}

Unread unread_object(const Node& node, std::string_view kind, const Document& origin) {
  const std::string_view name_space = metadata_at(node, "namespace");
  return {.source = origin.source,
          .span = node.span,
          .noun = std::string(kind),
          .name = fmt::format("{}/{}/{}", kind,
                              name_space.empty() ? origin.options.default_namespace : name_space,
                              metadata_at(node, "name")),
          .hash = hash_unversioned(node)};
}

void note_foreign(const Node& node, TypeName type, const Document& origin, Manifests& into) {
  if (!is_custom_group(type.api_version)) return;
  const std::string_view name_space = metadata_at(node, "namespace");
  CustomObject& custom = into.custom.emplace_back(CustomObject{
      .kind = std::string(type.kind),
      .name_space = name_space.empty() ? origin.options.default_namespace : std::string(name_space),
      .name = std::string(metadata_at(node, "name")),
      .hash = hash_unversioned(node)});
  read_attachments(node, custom);
  auto role = foreign_role(type);
  auto guarded =
      role || type.kind.ends_with("Policy") ? guarded_by(custom) : std::vector<Unread::Target>();
  if (!role && !guarded.empty()) role = Unread::Role::kPolicy;
  if (!role) role = role_by_attachment(node, custom);
  if (!role) return;
  custom.is_unread = true;
  Unread& unread = into.unread.emplace_back(unread_object(node, type.kind, origin));
  unread.role = *role;
  unread.guarded = std::move(guarded);
  if (const std::string_view name = class_guarded_by(node, type); !name.empty())
    unread.guarded.push_back({"IngressClass", "", std::string(name)});
  unread.reason = *role == Unread::Role::kDeployer ? "rendered only when found in a folder"
                                                   : "minke does not read this kind";
}

// SOPS's ciphertext breaks the rules of every field. Of a Secret, the name is enough.
void note_encrypted(const Node& node, std::string_view kind, const Document& origin,
                    Manifests& into) {
  ++into.object_count;
  if (kind == "Secret") {
    into.promises.push_back({"Secret", std::string(metadata_at(node, "namespace")),
                             std::string(metadata_at(node, "name"))});
  } else {
    into.unread.emplace_back(unread_object(node, kind, origin)).reason = "encrypted with SOPS";
  }
}

bool has_marked_key(const Node& entry) { return entry.key.starts_with("\uFEFF"); }

void read_other(const Node& node, TypeName type, const Document& origin, Manifests& into) {
  const bool is_object = !type.api_version.empty() && !type.kind.empty();
  const bool has_body = node.find("metadata") || node.find("spec");
  KindVersion meant = is_object || has_body ? find_near_miss(type) : KindVersion();
  if (!meant && has_body && type.kind.empty()) meant = find_near_miss({"", node.string_at("Kind")});
  if (meant && meant.kind->role == Role::kData) meant = {};
  if (foreign_role(type) == Unread::Role::kRoutes) meant = {};  // A UDPRoute is no misspelling.
  // Nor is a vendor's kind that adds a word to one that minke reads, such as MiddlewareTCP.
  if (meant && !meant.kind->vendor.empty() && type.kind.size() > meant.kind->name.size() + 1 &&
      type.kind.starts_with(meant.kind->name))
    meant = {};
  Report report;
  const Field root(node, report);
  if (meant) {
    report_near_miss(root, type, meant.name());
  } else if (is_object) {
    check_repeated_kind(root["kind"]);
    add_promise(type.kind, node, into);
    note_foreign(node, type, origin, into);
  } else if (!node.find("sops")) {
    report_stray(root, type, origin);
  }
  if (!report.findings.empty() && std::ranges::any_of(node.children, has_marked_key))
    report.findings.back().fix = "remove the byte order mark, which kubectl takes as part of a key";
  if (is_object || meant) ++into.object_count;
  hand_in(report, "", origin, into);
}

void read_list(const Node& list, const Document& origin, Manifests& into) {
  Report report;
  const Field root(list, report);
  if (root["apiVersion"].view().empty()) {
    root["apiVersion"].report(kUnknownKind, "this list has no apiVersion");
  }
  check_shape(root["items"], list_of(kAny), Coverage::kComplete);
  hand_in(report, "", origin, into);
  if (!root["items"].is(NodeType::kList)) return;
  for (const Node& item : list.find("items")->children) read_item(item, list, origin, into);
}

// What `jq .items` prints.
void refuse_bare_list(const Node& list, const Document& origin, Manifests& into) {
  origin.source->conceal(list.span.line, list.last_line);
  Report report;
  Field(list, report).report(kWrongType, "a document must be one object, not a list").fix =
      "make it the items of an object with apiVersion: v1 and kind: List";
  hand_in(report, "", origin, into);
  ++into.object_count;
}

void read_as(const Node& node, TypeName type, const Document& origin, Manifests& into) {
  // By its fields too, for a Secret whose kind is misspelt or replaced.
  if (type.kind == "Secret" || node.find("data") || node.find("stringData")) {
    origin.source->conceal(node.span.line, node.last_line);
  }
  const KindVersion kind = find_kind(type);
  if (const Node* sops = node.find("sops"); kind && sops && sops->find("mac")) {
    note_encrypted(node, type.kind, origin, into);
  } else if (kind) {
    ++into.object_count;
    read_kind(node, kind, origin, into);
    if (const std::string_view reason = foreign_parent_of(node); !reason.empty())
      into.unread.emplace_back(unread_object(node, type.kind, origin)).reason = reason;
  } else if (is_list(node)) {
    read_list(node, origin, into);
  } else {
    read_other(node, type, origin, into);
  }
}

}  // namespace

void read_object(const Node& object, const Document& origin, Manifests& into) {
  if (object.is(NodeType::kNull)) return;
  const auto is_ours = [](const Node& node) { return static_cast<bool>(find_kind(type_of(node))); };
  if (object.is(NodeType::kList) && std::ranges::any_of(object.children, is_ours)) {
    return refuse_bare_list(object, origin, into);
  }
  read_as(object, type_of(object), origin, into);
}

bool is_list(const Node& document) {
  return document.find("items") && document.string_at("kind").ends_with("List");
}

void read_item(const Node& item, const Node& list, const Document& origin, Manifests& into) {
  TypeName type = type_of(item), listed = type_of(list);
  listed.kind.remove_suffix(std::string_view("List").size());
  if (!listed.kind.empty() && item.is(NodeType::kMap)) {
    if (type.api_version.empty()) type.api_version = listed.api_version;
    if (type.kind.empty()) type.kind = listed.kind;
  }
  if (!item.is(NodeType::kNull))
    read_as(item, type, {origin.source, origin.options, origin.helm_template, true}, into);
}

bool is_passed_over(std::string_view key, std::span<const Node> earlier) {
  if (key == "fieldsV1") return true;
  if (key != "spec" && key != "status" && key != "data" && key != "metadata") return false;
  TypeName type;
  for (const Node& entry : earlier | std::views::reverse | std::views::take(8)) {
    if (entry.key == "apiVersion" && type.api_version.empty()) type.api_version = entry.text;
    if (entry.key == "kind" && type.kind.empty()) type.kind = entry.text;
  }
  return !type.api_version.empty() && !type.kind.empty() && !find_current_version(type.kind) &&
         !is_maker(type.kind) && (key == "status" || !is_custom_group(type.api_version));
}

}  // namespace minke::manifest
