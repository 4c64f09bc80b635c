// A controller turns declarations into a table. Its meaning ends there: nothing that reads the
// table asks whose it is. Each has a folder under compiler/controllers, and a line in
// driver/registry.cc.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "runtime/model/semantics.h"

namespace minke::lint {
struct Rule;
}

namespace minke::manifest {
struct ConfigMap;
struct Need;
struct Object;
class Store;
}  // namespace minke::manifest

namespace minke::routes {

class Catalog;
struct Declaration;
struct HostRule;
struct Lowering;
struct TableOptions;
struct TableSettings;

struct Remark {
  std::string text;                               // For the user.
  std::vector<const manifest::Object*> left_out;  // The objects that the table has nothing of.
};

// Something that a controller does for an object that does not ask for it.
struct Implied {
  enum class Duty : uint8_t { kRedirectToHttps, kRestrictAccess };

  Duty duty = Duty::kRedirectToHttps;
  const Declaration* declaration = nullptr;
  const HostRule* host = nullptr;  // Of a redirect.
  std::string key;                 // As --ignore-annotation names it.
  std::string cause;
};

struct Controller {
  // How much minke knows of it.
  enum class Model : uint8_t {
    kOwn,       // It is minke's own gateway.
    kModelled,  // Its folder holds a model of it, annotations and all.
    kSpecOnly,  // Only what Kubernetes itself lays down is known.
  };

  Model model = Model::kModelled;
  const Semantics* semantics = nullptr;

  // How its objects are found: by the spec.controller of their IngressClass, or else by this
  // class.
  std::string_view class_controller;
  std::string_view usual_class;
  std::string_view annotation_prefix;

  // Shared by the profiles of one program. It is Kind::vendor of that program's own kinds, and the
  // key of its settings in .minke.yaml, each of which check_setting() must accept.
  std::string_view vendor;
  Result<> (*check_setting)(std::string_view key, std::string_view value) = nullptr;

  // Adds the sets, certificates and streams to a table that has its origins.
  void (*lower)(Lowering& lowering) = nullptr;

  // What it passes over, and what is assumed of it. It may be null.
  std::vector<Remark> (*remarks)(std::span<const Declaration* const>, const Catalog&,
                                 const TableOptions&) = nullptr;

  // What minke would fail to do, if it served these objects of one class. It may be null.
  std::vector<Implied> (*implied_duties)(std::span<const Declaration* const>, const Catalog&,
                                         const TableOptions&) = nullptr;

  // For diff, and each may be null. The first says whether its tables hold the whole meaning of an
  // annotation. Any other that it may read is compared as text, and so is what the second adds.
  bool (*models_annotation)(std::string_view key) = nullptr;
  void (*settings)(std::span<const Declaration* const>, const Catalog&, const TableOptions&,
                   TableSettings&) = nullptr;

  // For a snapshot of a cluster, and both may be null. The first adds the ConfigMaps that may hold
  // its settings for these objects. The second picks among those that were asked for by label.
  void (*add_needs)(const manifest::Store&, std::set<manifest::Need>&) = nullptr;
  bool (*is_settings)(const manifest::ConfigMap&) = nullptr;

  // They run only on its tables.
  std::vector<const lint::Rule*> rules;

  // Where controllers differ in ways that the shared code has to know.
  bool longest_path_first = false;
  bool oldest_wins = false;       // Of two objects that have the same route.
  bool class_field_wins = false;  // spec.ingressClassName beats the annotation.
  bool takes_classless = false;   // It serves objects with no class beside those of its own.
  bool reports_dead_exact_paths = false;  // A rule of its own does, so unreachable-route does not.
  bool accepts_target_port = false;       // See BackendOptions.
  std::string_view regex_annotations;     // Names that make regexes of all the paths of a host.
  std::string_view host_annotations;  // Names that give an object more hosts than its rules have.

  // As --profile takes it.
  std::string_view name() const { return semantics->name; }
  bool is_own() const { return model == Model::kOwn; }
};

// driver/registry.cc defines these three.

// Those that --profile can name. The first is the default.
std::span<const Controller* const> profiles();

// It stands in for every controller that has no model.
const Controller& unmodelled_controller();

// Null if there is none.
const Controller* find_profile(std::string_view name);

}  // namespace minke::routes
