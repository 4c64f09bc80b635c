#pragma once

#include <string>
#include <vector>

#include "runtime/artifact/artifact.h"
#include "runtime/model/explain.h"

namespace minke::admin {

// An artifact, decoded for the debug endpoints. It is made when one of them is first asked.
struct DebugTable {
  struct Row {
    const Set* set = nullptr;
    const Route* route = nullptr;
    uint64_t series = 0;  // The id of its counts.
    std::string words;    // What a search looks in.
  };

  explicit DebugTable(const Artifact& artifact);

  std::string hash;
  Table table;
  Explainer explainer;
  std::vector<Row> routes;
  std::vector<std::string> backend_words;
};

}  // namespace minke::admin
