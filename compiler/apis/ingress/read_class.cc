#include <algorithm>

#include "compiler/apis/ingress/objects.h"
#include "compiler/objects/metadata.h"
#include "compiler/objects/names.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

Fault controller_name(std::string_view text) {
  if (text.size() > 250) return "is longer than 250 characters";
  const size_t slash = text.find('/');
  if (slash == 0 || slash >= text.size() - 1)
    return "must be a domain and a path, as in minke.org/gateway";
  if (Fault fault = dns_subdomain(text.substr(0, slash))) return "has a domain that " + *fault;
  const auto allowed = [](char c) {
    return is_alnum(c) || std::string_view("/-._~%!$&'()*+,;=:").contains(c);
  };
  return std::ranges::all_of(text.substr(slash), allowed)
             ? Fault()
             : "has a character that a URL's path cannot hold";
}

void validate_parameters(const Field& parameters) {
  validate_object_reference(parameters);
  const Field scope = parameters["scope"], name_space = parameters["namespace"];
  if (scope && !scope.check_one_of({"Cluster", "Namespace"})) return;
  if (scope.view() == "Namespace") {
    name_space.require(dns_label);
  } else if (name_space) {
    name_space.report(kConflictingFields, "parameters have a namespace only with scope: Namespace");
  }
}

}  // namespace

void validate_object_reference(const Field& reference) {
  if (const Field group = reference["apiGroup"]) group.check(dns_subdomain);
  reference["kind"].require(path_segment);
  reference["name"].require(path_segment);
}

Shape ingress_class_shape() {
  const Shape parameters = fields({{"apiGroup", kString},
                                   {"kind", kString},
                                   {"name", kString},
                                   {"scope", kString},
                                   {"namespace", kString}});
  return object_shape(fields({{"controller", kString}, {"parameters", parameters}}), {});
}

void read_ingress_class(const Field& root, IngressClass& ingress_class) {
  const Field controller = root["spec"]["controller"];
  controller.require(controller_name);
  ingress_class.controller = controller.string();
  const Field parameters = root["spec"]["parameters"];
  if (!parameters) return;
  validate_parameters(parameters);
  for (const char* key : {"apiGroup", "kind", "namespace", "name"}) {
    if (parameters[key])
      ingress_class.parameters +=
          (ingress_class.parameters.empty() ? "" : "/") + parameters[key].string();
  }
}

}  // namespace minke::manifest
