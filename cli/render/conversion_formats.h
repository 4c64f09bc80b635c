// The report of `minke convert`.
#pragma once

#include "cli/core/terminal.h"
#include "compiler/convert/convert.h"

namespace minke::cli {

// A summary by cause, and then each cause's objects with an example.
std::string conversion_text(const convert::Conversion& conversion, const Painter& paint);

// As schemas/convert.schema.json describes it.
Json conversion_json(const convert::Conversion& conversion, const std::set<std::string>& accepted);

}  // namespace minke::cli
