// What an API server with the CRDs of Gateway API 1.6's standard channel accepts.
#pragma once

#include <string_view>

#include "compiler/objects/shape.h"

namespace minke::gateway {

// The fields of a whole object, and their types. All versions of a kind have the same ones.
manifest::Shape schema_shape(std::string_view kind);

// Reports the values that the server would refuse, under the fields that it would blame. Fields of
// the experimental channel or of a later release go to Object::not_understood.
void validate(std::string_view kind, const manifest::Field& root);

}  // namespace minke::gateway
