// The rules that report what a controller would put into a status share the faults of the Topology.
#pragma once

#include "compiler/apis/gateway/topology.h"
#include "compiler/lint/rule.h"

namespace minke::gateway {

// Nothing for a fault that has no place, or is not sure.
void report_fault(const manifest::Object& object, const Fault& fault, lint::Report& report);

// Each reference that cannot be followed, once: those that lack a grant, or else the others.
void report_references(const lint::Input& input, bool lacking_grants, lint::Report& report);

// Whether the table is a Gateway's, and minke's gateway is to serve it.
bool is_served_by_minke(const lint::Routing& routing);

// The routes among the table's objects.
std::vector<const AnyRoute*> routes_of(const lint::Routing& routing);

}  // namespace minke::gateway
