// Other controllers' ways to forbid plain HTTP. minke does no redirects, so it answers 426.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "compiler/routes/declaration.h"
#include "compiler/routes/table_parts.h"

namespace minke::routes {

bool forbids_plain_http(const manifest::Entry& annotation, const Declaration& declaration);

// Whether one of the object's annotations does, other than the `ignored` keys.
bool forbids_plain_http(const Declaration& declaration, std::span<const std::string> ignored);

// Makes the routes of the origins for which `https_only` holds refuse plain requests, except for
// ACME's challenges, without which the certificate could not be issued. `set` is in its final
// order.
void require_https(Set& set, const std::function<bool(uint32_t)>& https_only, const Table& table,
                   TableParts& parts);

}  // namespace minke::routes
