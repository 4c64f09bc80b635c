// From routing objects to Declarations, and what the APIs' own front ends share.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/routes/catalog.h"
#include "compiler/routes/controller.h"
#include "compiler/routes/declaration.h"

namespace minke::routes {

inline constexpr std::string_view kOwnClass = "minke";
inline constexpr std::string_view kOwnController = "minke.org/ingress-controller";
// The class of an Ingress that names none, in a cluster that has no default class.
inline constexpr std::string_view kNoClass = "(none)";

// Whether its IngressClass names minke's controller. The class "minke" needs no IngressClass, and
// is another's only if a cluster gives it a controller without "minke" in its name.
bool is_own_class(std::string_view name, const Catalog& catalog);

// Every routing object, in the order of objects: by priority, name, namespace and kind.
std::vector<Declaration> declare_all(const Catalog& catalog,
                                     const Controller& controller = *profiles()[0]);

// The routing objects that the catalog set aside, because they differ from another of their name.
std::vector<Declaration> declare_copies(const Catalog& catalog);

// The backends that objects hold for other objects' routes, whether or not a route uses them.
std::vector<BackendRef> held_backends(const Catalog& catalog);

// What all kinds share: the class, claim and priority that annotations give.
Declaration declare_common(const manifest::Object& object);

// Completes `declaration` with its Claim's class, or the default one.
void settle_class(Declaration& declaration, const Catalog& catalog);

Written written_as(const manifest::Text& text, std::string path);

// An Ingress's kind of host: a name, a wildcard of one label, or none.
HostRule host_rule(Written name);

// A regex, or a plain string if the object's path-match annotation says so. check_paths reads it.
void set_regex(PathRule& rule, std::string regex, const manifest::Object& object);

}  // namespace minke::routes
