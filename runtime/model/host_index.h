// Finds a table's listeners, sets and streams by the names that a request gives.
#pragma once

#include <map>
#include <tuple>

#include "runtime/model/regex_cache.h"
#include "runtime/model/table.h"

namespace minke {

// What becomes of a request before its path is looked at.
struct Reception {
  const Listener* listener = nullptr;  // Null if none takes the request.
  const Stream* stream = nullptr;      // The connection is relayed.
  HostChoice choice;

  // Without a listener: the answer, or 0 if the connection is closed.
  uint16_t status = 0;
  std::string_view reason;

  // Null unless the listener asks clients for certificates.
  const ClientValidation* clients() const {
    return listener != nullptr && listener->clients ? &*listener->clients : nullptr;
  }
};

// The table must outlive it. Safe to share between threads.
class HostIndex {
 public:
  explicit HostIndex(const Table& table);

  // `host` and `server_name` come from normalize_host(). The second counts only under TLS.
  Reception receive(uint16_t port, bool https, std::string_view host,
                    std::string_view server_name) const;

  // `key` is a host pattern without its star. Null if there is no such set.
  const Set* find_set(uint32_t listener, HostKind kind, std::string_view key) const;

  const Table& table() const { return table_; }
  const RegexCache& regexes() const { return regexes_; }

 private:
  // By a port or a listener's number, and a host pattern.
  template <typename T>
  using ByHost = std::map<std::tuple<uint32_t, HostKind, std::string_view>, const T*>;

  template <typename T>
  static const T* most_specific(const ByHost<T>& all, uint32_t owner, std::string_view host);

  const Table& table_;
  ByHost<Listener> plain_listeners_, tls_listeners_;
  ByHost<Set> sets_;
  ByHost<Stream> tls_streams_;
  RegexCache regexes_;
};

}  // namespace minke
