// Finds what other controllers' annotations ask of a table that minke serves.
#pragma once

#include "compiler/lint/annotation/vendors.h"
#include "compiler/lint/rule.h"

namespace minke::lint {

struct ForeignAnnotation {
  // A routing object, or a Service or KongService of one.
  const manifest::Object* object = nullptr;
  const manifest::Entry* annotation = nullptr;
  std::vector<const manifest::Object*> users;  // The objects that name it as a backend.
};

// Without those that --ignore-annotation names.
std::vector<ForeignAnnotation> find_foreign(const Routing& routing, AnnotationKind wanted);

// The message is the key, and then `fault`.
Problem& report_foreign(const ForeignAnnotation& foreign, std::string_view fault, Report& report);

}  // namespace minke::lint
