#pragma once

#include <string>
#include <vector>

#include "runtime/model/explain.h"
#include "runtime/proxy/loaded_table.h"

namespace minke::admin {

// An artifact, decoded for the debug endpoints. It is made when one of them is first asked.
struct DebugTable {
  struct Row {
    const Set* set = nullptr;
    const Route* route = nullptr;
    uint64_t id = 0;
    std::vector<uint64_t> series;  // The ids of its counts: one for each backend, and one for none.
    std::string words;             // What a search looks in.
  };

  struct BackendRow {
    std::string words;
    size_t routes = 0;  // Those that lead to it.
    size_t streams = 0;
  };

  explicit DebugTable(const proxy::LoadedTable& loaded);

  std::string hash;
  Table table;
  Explainer explainer;
  std::vector<Row> routes;
  std::vector<std::string> stream_words;
  std::vector<BackendRow> backends;
};

// Every backend that it may send to, each once.
std::vector<BackendId> backends_of(const Table& table, const Route& route);
std::vector<BackendId> backends_of(const Stream& stream);

}  // namespace minke::admin
