// What rules look at: the whole input, and each table that a gateway would make of it. What several
// rules need is worked out once, when the first asks.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/lint/tls/key_pair.h"
#include "compiler/prove/reach.h"
#include "compiler/routes/build_table.h"

namespace minke::lint {

enum class Purpose { kLint, kServe, kAnswer };

class Deployment;

class Input {
 public:
  Input(const routes::Catalog& objects, std::span<const routes::Declaration> all, Purpose asked_for,
        std::span<const std::string> ignored_annotations)
      : catalog(objects),
        declarations(all),
        purpose(asked_for),
        ignored_annotations_(ignored_annotations) {}

  const routes::Catalog& catalog;
  const std::span<const routes::Declaration> declarations;  // Of every class.
  const Purpose purpose;

  // Whether --ignore-annotation names it.
  bool ignores(const manifest::Entry& annotation) const;

  const Deployment& deployment() const;

  // Null unless the Secret holds a certificate that can be read.
  const KeyPair* key_pair(const manifest::Secret& secret) const;

  // Notes on what a name that no object of the kind has may have been meant for. Each search reads
  // them all, so after many there are no more hints, and the time stays linear.
  std::vector<std::string> hints(std::string_view kind, std::string_view name_space,
                                 std::string_view name) const;

 private:
  std::span<const std::string> ignored_annotations_;
  mutable std::shared_ptr<const Deployment> deployment_;
  mutable size_t hint_budget_ = 100'000;
  mutable std::map<const manifest::Secret*, std::optional<KeyPair>> key_pairs_;
};

// A Service's port, once for each object that names it.
struct BackendUse {
  const routes::Declaration* declaration = nullptr;
  const routes::BackendRef* ref = nullptr;
  const routes::Resolution* found = nullptr;

  const manifest::Object& holder() const { return *ref->holder; }
  routes::Written port() const;
};

// A Secret, for each TLS entry or stream that names it.
struct SecretUse {
  const routes::Declaration* declaration = nullptr;
  const routes::Written* name = nullptr;
  std::vector<const routes::Written*> hosts;  // One with no value stands for any host.
  const manifest::Secret* secret = nullptr;   // Null if the input lacks it.
  std::string name_space;                     // The Secret's.

  const manifest::Object& holder() const { return *declaration->object; }
};

// The objects of one table, and what its controller makes of them.
class Routing {
 public:
  Routing(const Input& whole, std::vector<const routes::Declaration*> selected,
          const routes::TableOptions& table_options)
      : input(whole),
        declarations(std::move(selected)),
        controller(*table_options.controller),
        options(table_options) {}

  const Input& input;
  const std::vector<const routes::Declaration*> declarations;  // In the order of objects.
  const routes::Controller& controller;
  const routes::TableOptions& options;

  // Whether the object's regexes and annotations mean what they mean to minke. Other controllers
  // read only the standard kinds and their own.
  bool is_ours(const routes::Declaration& declaration) const;

  // Whether it is ours, or at least has no annotation that could change its meaning.
  bool is_understood(const routes::Declaration& declaration) const;

  const std::vector<BackendUse>& backends() const;
  const std::vector<SecretUse>& secrets() const;

  // Whether neither --host-owner nor an older namespace keeps a TLS name or a port from the object.
  bool may_use(const routes::Declaration& declaration, std::string_view name) const;

  // Without the objects that the API server refuses. Under a controller with no model, also without
  // the objects and the paths whose meaning is up to the controller.
  const Table& table() const;
  const std::vector<routes::Takeover>& takeovers() const;  // What that table leaves out.
  const prove::Reachability& reachability() const;
  const routes::Declaration& origin(uint32_t number) const { return *origins_[number]; }
  const manifest::Object& object_of(const Route& route) const {
    return *origin(route.origin).object;
  }

 private:
  mutable std::unordered_map<std::string, routes::Resolution> resolutions_;
  mutable std::optional<std::vector<BackendUse>> backends_;
  mutable std::optional<std::vector<SecretUse>> secrets_;
  mutable std::optional<Table> table_;
  mutable std::vector<routes::Takeover> takeovers_;
  mutable std::optional<routes::TakenNames> taken_names_;
  mutable std::optional<prove::Reachability> reachability_;
  mutable std::vector<const routes::Declaration*> origins_;
};

// Every object of every kind, with the copies of those that are defined twice.
std::vector<const manifest::Object*> all_objects(const routes::Catalog& catalog);

// Each path once: some kinds repeat their paths for each of their hosts.
std::vector<const routes::PathRule*> written_paths(const routes::Declaration& declaration);

}  // namespace minke::lint
