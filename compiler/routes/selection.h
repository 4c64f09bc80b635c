// Which of the input's routing objects one gateway serves.
#pragma once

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
  std::string parent;  // "NAMESPACE/NAME" of the one object whose table is meant.

  bool names_class() const { return all_classes || !classes.empty() || !claim.empty(); }

  // By namespace and labels alone.
  bool admits(const manifest::Object& object) const;
};

// What to do when no class is given, and no object has one of minke's own classes.
enum class WithoutOwnClass { kTakeOnlyClass, kStop, kSelectNothing };

struct Selected {
  std::vector<const Declaration*> declarations;  // In the order of objects.
  std::vector<std::string> notes;                // What was left out.
};

// Says that these objects, of kinds that only one vendor's controller reads, are left out.
std::string vendors_note(std::span<const Declaration* const> left_out);

Result<Selected> select(std::span<const Declaration> all, const Selection& selection,
                        WithoutOwnClass otherwise);

}  // namespace minke::routes
