#pragma once

#include <cstdint>

#include "compiler/yaml/tree.h"

namespace minke::manifest {

// Of all but the status and what the server adds to the metadata.
uint64_t hash_content(const Node& object);

// The same, but without the labels that change with every release of a chart or an image.
uint64_t hash_unversioned(const Node& object);

}  // namespace minke::manifest
