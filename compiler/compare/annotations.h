// Which annotations diff compares as settings, and under which cause.
#pragma once

#include "compiler/objects/objects.h"
#include "compiler/routes/controller.h"
#include "compiler/routes/settings.h"

namespace minke::compare {

// Adds those that the controller may act on, and whose meaning its table does not hold. If the
// other side has the same controller, those of every known controller count: a gateway may refuse
// them, and the class may be another's than minke took it for.
void add_annotations(const manifest::Object& object, const routes::Controller& controller,
                     bool is_same_controller, routes::Settings& settings);

std::string_view cause_of(const manifest::Entry& annotation);

// Whether it asks cert-manager for a certificate, and means the same on a Gateway.
bool asks_for_certificate(std::string_view key);

// Whether it is for external-dns.
bool asks_for_dns(std::string_view key);

// Adds those for the programs beside the controller, which issue certificates and write DNS
// records.
void add_helpers_annotations(const manifest::Object& object, routes::Settings& settings);

}  // namespace minke::compare
