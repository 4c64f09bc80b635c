// A layout as Kubernetes objects.
#pragma once

#include "compiler/convert/layout.h"
#include "compiler/convert/names.h"

namespace minke::convert {

struct Document {
  uint32_t origin = kSharedOrigin;  // Of the object that it was written for.
  std::string id;                   // "HTTPRoute/shop/api"
  std::string yaml;
};

// The Gateway and what goes with it come first. `source` has the origins' objects, and `table` the
// backends that the layout names.
std::vector<Document> write_documents(Layout& layout, const driver::Build& source,
                                      const Table& table, const Target& target, Names& names);

}  // namespace minke::convert
