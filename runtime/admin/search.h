// Finds routes, streams and backends by their text, and by the hosts and URLs that they serve.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/admin/debug_table.h"
#include "runtime/admin/query.h"

namespace minke::admin {

class Search {
 public:
  enum class Among : uint8_t { kRoutes, kBackends };

  Search(const DebugTable& debug, std::span<const std::string> words, Among among);

  // Each gives nothing unless every word finds the item.
  std::optional<Relevance> of_route(size_t index) const;
  std::optional<Relevance> of_stream(size_t index) const;
  std::optional<Relevance> of_backend(size_t index) const;

 private:
  struct Word {
    std::string text;                          // In lower case.
    std::map<const void*, Relevance> serving;  // Routes, streams and backends.

    void add(const void* item, Relevance relevance);
  };

  bool occurs(const Word& word, Among among) const;
  void find_serving(const std::string& typed, Among among, Word& word) const;
  void add_serving(const Explanation& explanation, bool whole_host, bool hostless,
                   Word& word) const;
  std::optional<Relevance> of(const void* item, std::string_view text) const;

  const DebugTable& debug_;
  std::vector<Word> words_;
};

}  // namespace minke::admin
