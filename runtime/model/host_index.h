// Finds a table's listeners, sets and streams by the names that a request gives.
#pragma once

#include "runtime/model/listener_index.h"
#include "runtime/model/regex_cache.h"
#include "runtime/model/table.h"

namespace minke {

// The table must outlive it. Safe to share between threads.
class HostIndex {
 public:
  explicit HostIndex(const Table& table);

  // As ListenerIndex does, and with the sets to try.
  Reception receive(uint16_t port, bool https, std::string_view host,
                    std::string_view server_name) const;

  // `key` is a host pattern without its star. Null if there is no such set.
  const Set* find_set(uint32_t listener, HostKind kind, std::string_view key) const;

  const Table& table() const { return table_; }
  const RegexCache& regexes() const { return regexes_; }

 private:
  const Table& table_;
  ListenerIndex listeners_;
  ByHost<Set> sets_;
  RegexCache regexes_;
};

}  // namespace minke
