// Finds what other controllers' annotations ask of a table that minke serves.
#pragma once

#include "compiler/lint/rule.h"
#include "compiler/routes/vendors.h"

namespace minke::lint {

using routes::AnnotationKind;

struct ForeignAnnotation {
  // A routing object, or a Service or KongService of one.
  const manifest::Object* object = nullptr;
  const manifest::Entry* annotation = nullptr;
  std::vector<const manifest::Object*> users;        // The objects that name it as a backend.
  const routes::Declaration* declaration = nullptr;  // If `object` is a routing object.
  bool stands_in = false;  // It is on, or is used by, an object of another class than minke's.
};

// Without those that --ignore-annotation names.
std::vector<ForeignAnnotation> find_foreign(const Routing& routing, AnnotationKind wanted);

// Whether minke, in the place of the annotation's controller, would treat some request otherwise.
// `foreign` is of the kind kReroute.
bool changes_requests(const ForeignAnnotation& foreign, const Routing& routing);

// What minke does instead, if there is anything to say.
std::string_view in_its_place(const manifest::Entry& annotation);

// The message is the key, and then `fault`.
Problem& report_foreign(const ForeignAnnotation& foreign, std::string_view fault, Report& report);

}  // namespace minke::lint
