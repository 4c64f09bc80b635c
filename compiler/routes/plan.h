// Different gateways serve different parts of one input, and each gets a table of its own.
#pragma once

#include "compiler/routes/controller.h"
#include "compiler/routes/declaration.h"

namespace minke::routes {

struct TablePlan {
  std::string name;  // "class nginx", or "Gateway infra/edge". diff pairs tables by it.
  const Controller* controller = nullptr;
  std::vector<const Declaration*> declarations;  // In the order of objects.
  // Of its class, but of kinds that it cannot read.
  std::vector<const Declaration*> of_other_vendors;
  std::string claim;
  const manifest::Object* parent = nullptr;  // The object that describes the gateway, if one does.
  bool is_assumed = false;                   // The input lacks that object.

  // For the user: who is taken to serve it, if that is known, and what says so.
  std::string served_by;  // "ingress-nginx", or "traefik.io/ingress-controller"
  std::string basis;      // "its IngressClass"

  // The flags that make a command see just this table, each after a space. Empty: by its classes.
  std::string flags;
};

}  // namespace minke::routes
