// The rules under which reading reports. Users name them in settings, so the names never change.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "compiler/diag/finding.h"

namespace minke::manifest {

struct ReadingRule {
  std::string_view name;
  Group group;
  Severity severity;
  std::string_view summary;
  std::string_view help;
};

inline constexpr ReadingRule kInvalidSyntax{
    "invalid-syntax", Group::kSyntax, Severity::kError, "kubectl cannot parse the document",
    R"(The text is not YAML or JSON as kubectl reads it, so nothing in the document is applied.

The usual causes are indentation that does not line up, a tab, a wildcard host without
quotes, a regex with a backslash in double quotes, and a template that was not rendered:

    host: "*.example.com"
    path: '/items/\d+')"};

inline constexpr ReadingRule kInputLimit{
    "input-limit", Group::kSyntax, Severity::kError, "the document is past a limit on input",
    R"(The document is nested too deeply, holds too long a value or too many values, or has
aliases that expand it too far. The message names the limit, and the document is not read.

Split the object, or exclude the file if it is not a manifest.)"};

inline constexpr ReadingRule kRenderFailed{
    "render-failed", Group::kSyntax, Severity::kError, "kustomize or helm cannot render this",
    R"(The tool failed, or the files name something that does not exist or that lies outside the
repository. What it would have made is not checked, and all the rest is.

It is a warning where a chart asks for values that minke was not given. Name the chart's values
under `environments:` in `.minke.yaml`, or leave the folder out with `--exclude`.)"};

inline constexpr ReadingRule kDuplicateKey{
    "duplicate-key", Group::kSyntax, Severity::kWarning, "a key is given twice in one map",
    R"(kubectl keeps the last value and drops the others without a word. It does not join two maps
or two lists. A `<<` merge likewise replaces the keys written above it.

Often a `-` is missing before a second path or rule, or a `---` before a second object.)"};

inline constexpr ReadingRule kIgnoredText{
    "ignored-text", Group::kSyntax, Severity::kWarning, "kubectl ignores the rest of a document",
    R"(A document ends at a line `...`, at its closing brace, or at a line that is indented less
than its first. kubectl drops whatever follows, up to the next `---`, and so does minke.

Mend the indentation, or put `---` before the text.)"};

inline constexpr ReadingRule kInvalidEncoding{
    "invalid-encoding", Group::kSyntax, Severity::kWarning,
    "a value holds bytes that are not UTF-8",
    R"(The file was saved in another encoding, such as Latin-1. kubectl puts U+FFFD in the place of
each byte that it cannot read, so the cluster gets another value than the one you see.

Save the file as UTF-8.)"};

inline constexpr ReadingRule kUnknownKind{
    "unknown-kind", Group::kSchema, Severity::kError, "apiVersion or kind is missing or misspelt",
    R"(The object is close to a kind that minke reads, but no API server would know it. Both fields
are required, and letter case counts:

    apiVersion: networking.k8s.io/v1
    kind: Ingress

A kind of the same name in another API group, such as Knative's Ingress, is passed over.)"};

inline constexpr ReadingRule kRemovedApiVersion{
    "removed-api-version", Group::kSchema, Severity::kError,
    "Kubernetes no longer serves this API version",
    R"(Kubernetes 1.22 removed Ingress and IngressClass v1beta1, and 1.25 EndpointSlice v1beta1.
minke's other commands only warn of them, and still read them.

In networking.k8s.io/v1, spec.backend is spec.defaultBackend, each path needs a pathType
(ImplementationSpecific keeps the old meaning), and serviceName and servicePort become:

    backend:
      service:
        name: web
        port:
          number: 80)"};

inline constexpr ReadingRule kUnknownField{
    "unknown-field", Group::kSchema, Severity::kError, "the kind has no such field",
    R"(The API server refuses a field that it does not know. Check its spelling, its letter case and
its indentation. Like the server, minke checks an object's values once its fields are right.)"};

inline constexpr ReadingRule kExperimentalField{
    "experimental-field", Group::kSchema, Severity::kError,
    "only Gateway API's experimental channel allows this",
    R"(Gateway API's CRDs come in two channels. A cluster with the standard ones refuses retry,
sessionPersistence, the ExternalAuth filter, useDefaultGateways and defaultScope, and two
parentRefs that differ only in their port.

If your clusters have the experimental CRDs, turn this rule off. minke does not check what
these fields hold. Its other commands only warn of them, and take them as not understood.)"};

inline constexpr ReadingRule kWrongType{
    "wrong-type", Group::kSchema, Severity::kError, "a value has the wrong type",
    R"(Kubernetes converts nothing: a port number takes no quotes, and a label or an annotation is
always a string. To kubectl, `yes`, `no`, `on`, `off`, `y` and `n` are booleans, and `1.0`,
`1_000` and `0x10` are numbers. Quotes make them strings:

    minke.org/priority: "1")"};

inline constexpr ReadingRule kMissingField{
    "missing-field", Group::kSchema, Severity::kError, "a required field is missing",
    R"(The object is refused without this field. For most fields, an empty string or list and a
port of 0 count as missing.)"};

inline constexpr ReadingRule kInvalidValue{
    "invalid-value", Group::kSchema, Severity::kError, "the field does not allow this value",
    R"(The value has the right type, but breaks a rule of its field, which the message gives. Names
and hosts are in lower case, a host has no scheme or port, and a path starts with a slash.)"};

inline constexpr ReadingRule kConflictingFields{
    "conflicting-fields", Group::kSchema, Severity::kError, "two fields do not go together",
    R"(Each field is valid alone, but the object is refused with both: a port with a name and a
number, for example, or an IngressPoint of type network with a pathMap. Remove one.)"};

inline constexpr ReadingRule kUnreadableField{
    "unreadable-field", Group::kSchema, Severity::kWarning,
    "minke cannot use a field of a Service, its endpoints or a Secret",
    R"(minke does not validate these kinds in full. But this field, which it needs, has the wrong
type, so it is taken as absent. The API server would refuse the object.)"};

inline constexpr std::array kReadingRules = {
    kInvalidSyntax, kInputLimit,        kDuplicateKey,      kIgnoredText,       kInvalidEncoding,
    kUnknownKind,   kRemovedApiVersion, kUnknownField,      kExperimentalField, kWrongType,
    kMissingField,  kInvalidValue,      kConflictingFields, kUnreadableField,   kRenderFailed};

inline Finding make_finding(const ReadingRule& rule, std::string message, Span span) {
  return {.rule = std::string(rule.name),
          .group = rule.group,
          .severity = rule.severity,
          .message = std::move(message),
          .span = span};
}

}  // namespace minke::manifest
