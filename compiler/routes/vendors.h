// The annotations of other ingress controllers, and what each asks for.
#pragma once

#include <string>
#include <string_view>

#include "compiler/objects/objects.h"

namespace minke::routes {

// Keys are given as globs, with spaces between them.
struct Vendor {
  std::string_view name;
  std::string_view usual_class;
  std::string_view keys;
  std::string_view restricting;  // Of the part after the slash: those that restrict access, or may.
  std::string_view rerouting;    // Those that send a request elsewhere, or in another form.
};

// Null for a key of no known controller.
const Vendor* vendor_of(std::string_view key);

// Null unless it is the usual class of a known controller.
const Vendor* vendor_of_class(std::string_view name);

// The controller that an object's annotations were written for, or null.
const Vendor* annotating_vendor(const manifest::Object& object);

enum class AnnotationKind { kNone, kRestrictAccess, kBackendTls, kReroute, kOther };

// kNone for a key of no known controller. `object` is the one that has the annotation.
AnnotationKind kind_of(const manifest::Entry& annotation, const manifest::Object& object);

// Whether its key is one that restricts access, whatever its value is now. A key of no known
// controller is judged by its words.
bool may_restrict_access(const manifest::Entry& annotation);

// Whether the object has another controller's annotation with one of these names after the slash.
bool has_foreign_annotation(const manifest::Object& object, std::string_view names);

// The cloud's load balancer that serves an Ingress, if the controller makes one for each Ingress or
// group. Otherwise it is empty. `controller` is as TablePlan::served_by names it.
std::string own_balancer(const manifest::Object& ingress, std::string_view class_name,
                         std::string_view controller);

}  // namespace minke::routes
