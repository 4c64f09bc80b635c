// What the rules about a Secret's contents share.
#pragma once

#include "compiler/lint/rule.h"

namespace minke::lint {

// One use of each Secret that is in the input, so that a shared one is reported once.
std::vector<const SecretUse*> first_uses(const Routing& routing);

// "tls.key", for example. Empty if it has both, or had them before a dump took them out.
std::string_view lacking_keys(const manifest::Secret& secret);

// At the place that names it, since a Secret's own lines are never shown.
Problem& report_secret(const SecretUse& use, std::string_view fault, Report& report);

}  // namespace minke::lint
