#pragma once

#include <string_view>

#include "compiler/yaml/pieces.h"
#include "compiler/yaml/tree.h"

namespace minke::manifest {

// As libyaml reports it: a problem, met while reading something that started earlier.
struct YamlError {
  std::string_view problem;
  Span place;
  std::string_view context;
  Span context_place;
};

// The same in the words of someone who writes manifests, placed where the cause most likely is.
SyntaxError explain_yaml_error(const YamlError& error, const Piece& document);

}  // namespace minke::manifest
