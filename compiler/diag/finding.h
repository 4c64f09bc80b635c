#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diag/source.h"

namespace minke {

enum class Severity { kNote, kWarning, kError };
enum class Group { kSyntax, kSchema, kReference, kRouting, kTls, kAnnotation };

std::string_view severity_name(Severity severity);
std::string_view group_name(Group group);

// Something wrong with the input, and where. Its texts are raw: whoever prints them escapes them.
struct Finding {
  std::string rule;  // "unreachable-route"
  Group group = Group::kSchema;
  Severity severity = Severity::kError;
  std::string message;
  std::shared_ptr<const Source> source;
  Span span;
  std::string object;   // "Ingress/shop/api", if it concerns one.
  std::string field;    // As the API server spells it: "spec.rules[0].host".
  std::string example;  // A URL that shows it.
  std::vector<std::pair<std::string, std::string>> example_headers;
  std::string helm_template;  // From the "# Source:" comment of rendered Helm output.
  std::vector<std::string> notes;
  std::string fix;
  std::vector<std::string> environments;  // Those that have it, if the input has any.
  bool quote_source = true;               // False where the line may hold a Secret's contents.
};

// By file, place and rule, so that output does not depend on threads or on the order of inputs.
void sort_findings(std::vector<Finding>& findings);

}  // namespace minke
