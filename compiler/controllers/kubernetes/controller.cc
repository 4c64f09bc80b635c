#include "compiler/controllers/kubernetes/controller.h"

#include "compiler/controllers/minke/controller.h"
#include "compiler/routes/lowering.h"

namespace minke::kubernetes {

using routes::Controller;

const Controller& controller() {
  static const Controller kController{.model = Controller::Model::kOwn,
                                      .semantics = &kKubernetesSemantics,
                                      .lower = own::lower,
                                      .longest_path_first = true};
  return kController;
}

const Controller& by_the_spec() {
  static const Controller kController{
      .model = Controller::Model::kSpecOnly,
      .semantics = &kKubernetesSemantics,
      .lower = [](routes::Lowering& lowering) { routes::add_as_declared(lowering); },
      .longest_path_first = true};
  return kController;
}

}  // namespace minke::kubernetes
