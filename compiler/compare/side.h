// One of two tables that are compared, with all that its objects set beside its routes.
#pragma once

#include "compiler/driver/build.h"
#include "compiler/routes/settings.h"
#include "runtime/model/explain.h"

namespace minke::compare {

using routes::Settings;

class Side {
 public:
  // An artifact has no objects. If the other side is one, only what a table holds is collected.
  Side(const driver::Build& build, const driver::BuildOptions& options, const driver::Build& other);

  const driver::Build& build;
  const Table& table;
  const bool is_move;  // One side is a Gateway's, and the other is not.

  const routes::TableSettings& settings() const { return settings_; }

  // What holds for the requests that a route wins.
  Settings of_route(const Route& route) const;

  // What the object of this origin sets, whether or not a request reaches it.
  Settings of_object(uint32_t origin) const;

  Settings of_backend(const Backend& backend) const;

  // `host` is a name, a wildcard, or empty.
  Settings of_host(const std::string& host) const;

 private:
  void add_object(uint32_t origin);
  void keep_what_must_move();
  void add_service(const Backend& backend, Settings& settings) const;
  void add_certificates(const std::string& host, Settings& settings) const;

  const routes::Catalog* catalog_;  // Null if objects are not compared.
  bool is_same_controller_;
  routes::TableSettings settings_;
  std::map<uint32_t, routes::Setting> balancers_;  // By origin.
  Explainer explainer_;
  std::multimap<std::pair<uint32_t, std::string_view>, const Certificate*> certificates_;
  std::set<uint16_t> tls_ports_;
};

}  // namespace minke::compare
