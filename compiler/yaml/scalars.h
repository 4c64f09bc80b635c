// What a scalar means to kubectl, which follows YAML 1.1 as Go reads it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/yaml/tree.h"

namespace minke::manifest {

// Sets the type and the integer of a node whose text had no quotes.
void resolve_plain(Node& node);

// kubectl sends 80.0 as 80, so a whole number is an integer however it is written.
void set_number(Node& node, double value);

// JSON has no infinity and no NaN.
bool fits_json(const Node& node);

// Line endings may be anywhere in it.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace minke::manifest
