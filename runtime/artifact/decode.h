#pragma once

#include "runtime/artifact/sections.h"
#include "runtime/model/table.h"

namespace minke {

// The table that a verified artifact was compiled from, with nothing lost.
Table decode_table(const Sections& artifact);

}  // namespace minke
