// What all kinds share.
#pragma once

#include "compiler/objects/field.h"
#include "compiler/objects/shape.h"

namespace minke::manifest {

// A copy of the whole object, and so of a Secret's contents.
inline constexpr std::string_view kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";

Shape metadata_shape();

// A whole object, with every field that it may have.
Shape object_shape(const Shape& spec, const Shape& status,
                   const Shape& metadata = metadata_shape());

// The part of an object that minke uses, for a kind that it does not validate.
Shape partial_object_shape(std::initializer_list<Shape::Member> members);

// Sets the name, uid, time of creation, labels and annotations.
void read_metadata(const Field& metadata, Object& object);
void validate_metadata(const Field& metadata, bool namespaced, bool is_custom);

}  // namespace minke::manifest
