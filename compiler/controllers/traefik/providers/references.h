// From the names in a router to its steps and servers. What is missing removes the router, unless
// the input may be only a part of the cluster.
#pragma once

#include <map>
#include <set>

#include "compiler/controllers/traefik/routers.h"

namespace minke::traefik {

class References {
 public:
  explicit References(const Sources& sources);

  // `id` is as an annotation writes it: "shop-strip@kubernetescrd".
  void add_middleware(const std::string& id, const Written& at, Router& router) const;
  void add_middleware(const Reference& reference, const manifest::Object& holder, Router& router,
                      size_t depth = 0) const;

  // Call it after the router has all its middlewares.
  static void finish_middlewares(Router& router);

  // `scheme` may be empty.
  void add_service(Server server, std::string_view scheme, bool is_native, Router& router) const;
  void add_services(std::span<const ServiceReference> services, const manifest::Object& holder,
                    Router& router, size_t depth = 0) const;

 private:
  template <typename T>
  using ByName = std::multimap<std::string, const T*>;

  // Null, with the router changed to fit, unless the name leads to exactly one object.
  template <typename T>
  const T* find(const ByName<T>& all, const std::string& id, const Written& at,
                const manifest::Object* holder, Router& router) const;

  // As an annotation would write it. Empty if Traefik refuses the reference.
  std::string id_of(const Reference& reference, const manifest::Object& holder,
                    Router& router) const;

  void follow(const Middleware* middleware, const Written& at, Router& router, size_t depth) const;
  void add_one_of(const ServiceReference& service, const manifest::Object& holder, Router& router,
                  size_t depth) const;
  bool would_be_in_input(const std::string& id) const;

  const Sources& sources_;
  ByName<Middleware> middlewares_;
  ByName<TraefikService> services_;
  std::set<std::string> namespaces_;  // Those of which the input holds a Service or one of these.
  std::set<std::string_view> promised_services_;
  mutable size_t followed_ = 0;  // For the router in hand, since references may branch.
};

}  // namespace minke::traefik
