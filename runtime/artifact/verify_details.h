#pragma once

#include "runtime/artifact/sections.h"

namespace minke {

// Whether the details have one element for each record. The records' checks rely on it.
bool details_fit(const Sections& sections);

// The part of verify() for a table with listeners. The records must have passed.
Result<> verify_details(const Sections& sections);

}  // namespace minke
