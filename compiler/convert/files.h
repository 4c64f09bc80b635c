// The documents as text, with comments on where each came from and on what was left out.
#pragma once

#include "compiler/convert/documents.h"
#include "compiler/convert/verdicts.h"

namespace minke::convert {

struct File {
  std::string name;  // Within the folder.
  std::string text;
};

// The file of the Gateway, and one for each object of the source, by name.
std::vector<File> files_for(std::span<const Document> documents, const compare::Side& source,
                            const Target& target, const Record& record, const Layout& layout);

// As one stream, which has no document that is only comments.
std::string joined(std::span<const File> files);

}  // namespace minke::convert
