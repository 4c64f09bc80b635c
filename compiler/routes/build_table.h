#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/routes/backends.h"
#include "compiler/routes/controller.h"
#include "compiler/routes/declaration.h"
#include "compiler/routes/hosts.h"
#include "compiler/routes/tenants.h"
#include "runtime/model/table.h"

namespace minke::routes {

// A bad object's paths keep their place and answer this. Dropping them would hand their requests to
// a wider route.
struct Closure {
  uint16_t status = 503;
  std::string reason;
};
using Closures = std::map<const manifest::Object*, Closure>;

struct TableOptions {
  const Controller* controller = profiles()[0];
  const manifest::Object* parent = nullptr;  // TablePlan::parent.
  BackendOptions backends;
  HostOwners host_owners;
  bool allow_cross_namespace = true;
  bool is_for_minke = false;  // minke will serve the table, whichever controller its objects name.
  std::vector<std::string> ignored_annotations;
  std::map<std::string, std::string> class_controllers;  // As --controller names them.
  std::shared_ptr<const Catalog> controller_config;  // --controller-config. It holds a ConfigMap.
  std::map<std::string, std::string> controller_settings;  // By "VENDOR.KEY".

  // `backends`, with the controller's way to find a Service's addresses.
  BackendOptions backend_lookup() const;
};

// Origin number N of the table is declarations[N], which come in the order of objects. A regex that
// cannot be read is left out, unless its object is closed. So is a rule that would take over from
// an older namespace, and `takeovers` gets those.
Table build_table(const std::vector<const Declaration*>& declarations, const Catalog& catalog,
                  const TableOptions& options, const Closures& closures = {},
                  std::vector<Takeover>* takeovers = nullptr);

}  // namespace minke::routes
