#pragma once

#include "compiler/prove/diff.h"
#include "runtime/base/json_fwd.h"

namespace minke::prove {

// As schemas/diff.schema.json describes it. Keys never change.
Json diff_json(const Table& before, const Table& after, const Diff& diff);

// One of its "changes".
Json change_json(const Table& before, const Table& after, const Subject& subject,
                 const Change& change);

}  // namespace minke::prove
