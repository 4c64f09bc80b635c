// What minke's gateway must take care of when it serves the objects of another controller.
#pragma once

#include <span>
#include <vector>

#include "compiler/routes/build_table.h"

namespace minke::routes {

// What the objects' own controllers do for them unasked, less what --ignore-annotation names.
std::vector<Implied> implied_duties(std::span<const Declaration* const> declarations,
                                    const Catalog& catalog, const TableOptions& options);

// The annotation that makes an object of another class a canary, unless it is ignored. Or null.
// As an ordinary object, a canary could take all of its primary's requests.
const manifest::Entry* canary_mark(const Declaration& declaration, const TableOptions& options);

void leave_out_canaries(std::vector<Set>& sets, std::span<const Declaration* const> origins,
                        const TableOptions& options);

}  // namespace minke::routes
