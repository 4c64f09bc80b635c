// Which of the input's routing objects one gateway serves.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "compiler/routes/declaration.h"
#include "compiler/routes/label_selector.h"

namespace minke::routes {

struct Selection {
  std::vector<std::string> classes;
  bool all_classes = false;
  std::vector<std::string> namespaces;
  LabelSelector labels;
  std::string claim;

  bool names_class() const { return all_classes || !classes.empty() || !claim.empty(); }

  // By namespace and labels alone.
  bool admits(const manifest::Object& object) const;
};

// What to do when no class is given, and no object has the class minke.
enum class WithoutOwnClass { kTakeOnlyClass, kStop, kSelectNothing };

struct Selected {
  std::vector<const Declaration*> declarations;  // In the order of objects.
  std::vector<std::string> notes;                // What was left out.
};

Result<Selected> select(std::span<const Declaration> all, const Selection& selection,
                        WithoutOwnClass otherwise);

// --host-owner: the namespaces that may have rules and certificates for a host.
class HostOwners {
 public:
  // "HOST=NAMESPACE[,NAMESPACE...]"
  Result<> add(std::string_view assignment);

  // Null if the host is anybody's. An entry for the host itself beats its wildcard's.
  const std::vector<std::string>* owners_of(std::string_view host) const;
  bool allows(std::string_view host, std::string_view name_space) const;

 private:
  std::map<std::string, std::vector<std::string>> owners_;
};

// As requests spell it. Only an invalid object's host changes, and it should still hold its place.
std::string canonical_host(std::string_view host);

}  // namespace minke::routes
