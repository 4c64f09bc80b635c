#include "compiler/yaml/parse.h"

#include "runtime/base/text.h"

namespace minke::manifest {

Parsed parse(const Piece& document, const ParseOptions& options) {
  if (document.format == Format::kYaml) return parse_yaml(document, options);
  Parsed json = parse_json(document, options);
  if (json || json.error().past_limit || !document.may_be_yaml) return json;
  Parsed yaml = parse_yaml(document, options);
  const bool meant_as_json = trim(document.text.substr(1)).starts_with('"');
  return yaml || yaml.error().past_limit || !meant_as_json ? std::move(yaml) : std::move(json);
}

}  // namespace minke::manifest
