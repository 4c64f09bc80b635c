// What minke did not read cannot be proven, unless it is the same on both sides.
#pragma once

#include <span>

#include "compiler/objects/manifests.h"
#include "runtime/base/json_fwd.h"

namespace minke::compare {

// Puts into a diff's "unproven" each object that was not read and that differs between the sides.
void doubt_unread(std::span<const manifest::Unread> before, std::span<const manifest::Unread> after,
                  Json& diff);

// The same for templates and patches, a change to which could change any request.
void doubt_unrendered(std::span<const manifest::Unrendered> before,
                      std::span<const manifest::Unrendered> after, Json& diff);

}  // namespace minke::compare
