// Which controller serves a class, and which class an Ingress that names none belongs to.
#pragma once

#include <unordered_map>

#include "compiler/driver/build.h"
#include "compiler/routes/vendors.h"

namespace minke::driver {

// A profile, or the usual class of a controller that has no model, or "other". Null for the rest.
const routes::Controller* controller_named(std::string_view name);

class ClassControllers {
 public:
  ClassControllers(const routes::Catalog& catalog, std::span<const routes::Declaration> all,
                   const BuildOptions& options);

  // An Ingress with no class belongs to the controller whose annotations it carries, or else to
  // that of another such Ingress of its hosts.
  std::string_view class_of(const routes::Declaration& declaration) const;

  // Sets the plan's controller, and what the user is told of it. Its objects have this class.
  void assume(std::string_view name, routes::TablePlan& plan) const;

 private:
  bool is_classless(const routes::Declaration& declaration) const;
  const routes::Vendor* vendor_of(const routes::Declaration& declaration) const;
  const routes::Vendor* commonest_vendor(const routes::TablePlan& plan) const;
  std::string_view class_for(const routes::Vendor& vendor) const;

  const routes::Catalog& catalog_;
  const BuildOptions& options_;
  std::unordered_map<std::string_view, const routes::Vendor*> vendors_by_host_;
};

}  // namespace minke::driver
