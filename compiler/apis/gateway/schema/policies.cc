// ReferenceGrant and BackendTLSPolicy.
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "compiler/apis/gateway/schema/kinds.h"
#include "compiler/objects/names.h"

namespace minke::gateway::schema {
namespace {

Fault uri_pattern(std::string_view uri) {
  static const RE2 kStart("^[^:/?#]+://");
  if (RE2::PartialMatch(uri, kStart)) return std::nullopt;
  return "must start with a scheme and //, as in spiffe://example.com/web";
}

Fault well_known_pattern(std::string_view name) {
  if (name == "System" || (name.contains('/') && !manifest::qualified_name(name)))
    return std::nullopt;
  return "must be System, or have a prefix, as in example.com/roots";
}

void targets_differ(const Field& targets) {
  const std::span<const Node> nodes = targets.node().children;
  for (uint32_t i = 1; i < nodes.size(); ++i) {
    const auto overlaps = [&](const Node& earlier) {
      const auto same = [&](const char* key) {
        return earlier.string_at(key) == nodes[i].string_at(key);
      };
      return same("group") && same("kind") && same("name") &&
             (same("sectionName") || earlier.string_at("sectionName").empty() ||
              nodes[i].string_at("sectionName").empty());
    };
    if (std::ranges::none_of(nodes.first(i), overlaps)) continue;
    const Field name = targets.elements()[i]["name"];
    blame(targets, name, manifest::kConflictingFields,
          fmt::format("target {} is named twice", in_quotes(name.view())),
          "remove one, or give each a sectionName of its own");
  }
}

void trust_has_one_source(const Field& validation) {
  const Field well_known = validation["wellKnownCACertificates"];
  const bool has_references = size_of(validation.node(), "caCertificateRefs") > 0;
  if (has_references && !well_known.view().empty()) {
    blame(validation, well_known, manifest::kConflictingFields,
          "validation may have caCertificateRefs or wellKnownCACertificates, but not both",
          "remove one");
  } else if (!has_references && well_known.view().empty()) {
    blame(validation, validation, manifest::kMissingField, "validation names no CA to trust",
          "add caCertificateRefs, or wellKnownCACertificates: System");
  }
}

void alt_name_fits_its_type(const Field& name) {
  check_variants(name, std::to_array<Variant>({{"Hostname", "hostname"}, {"URI", "uri"}}));
}

}  // namespace

KindSchema reference_grant() {
  const auto of_kind = [](const Schema::Member& member) {
    return object({{"group", group_name(), kRequired}, {"kind", kind_name(), kRequired}, member});
  };
  return {
      object({{"from", list(of_kind({"namespace", namespace_name(), kRequired}), 1, 16), kRequired},
              {"to", list(of_kind({"name", object_name()}), 1, 16), kRequired}})};
}

KindSchema backend_tls_policy() {
  const Schema target = local_reference().with({{"sectionName", section_name()}});
  const Schema alt_name = object({{"type", one_of({"Hostname", "URI"}), kRequired},
                                  {"hostname", hostname()},
                                  {"uri", text(1, 253, uri_pattern)}})
                              .where(alt_name_fits_its_type);
  const Schema validation = object({{"hostname", precise_hostname(), kRequired},
                                    {"caCertificateRefs", list(local_reference(), 0, 8)},
                                    {"wellKnownCACertificates", text(1, 253, well_known_pattern)},
                                    {"subjectAltNames", list(alt_name, 0, 5)}})
                                .where(trust_has_one_source);
  return {object({{"targetRefs", list(target, 1, 16).where(targets_differ), kRequired},
                  {"validation", validation, kRequired},
                  {"options", tls_options()}}),
          status_by_parent("ancestors", "ancestorRef")};
}

}  // namespace minke::gateway::schema
