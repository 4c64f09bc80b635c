// What every answer says of the table that it is about.
#pragma once

#include "compiler/driver/build.h"
#include "runtime/base/json_fwd.h"
#include "runtime/model/explain.h"

namespace minke::driver {

// {"name", "controller", "modelled", "basis", "profile"}
Json table_json(const routes::TablePlan& plan);

// Where a Service sends what it gets, as text: "app=shop http=80:8080".
std::string destination_of(const manifest::Service& service);

// The documents that do not parse, the objects that are invalid, and those that a controller's
// model leaves out. No table says what they would do. Also the Services behind routes that were not
// read.
std::vector<manifest::Unread> not_understood(std::span<const Build> builds);

// Of several gateways, a request is taken to go to those that name its host most closely. These
// are the numbers of the tables that are level in that, or of the first if none has a route.
std::vector<size_t> closest_tables(std::span<const Explanation> one_for_each_table);

// Whether one of its objects names this host, or a wildcard that may cover it.
bool names_host(const Build& build, std::string_view host);

}  // namespace minke::driver
