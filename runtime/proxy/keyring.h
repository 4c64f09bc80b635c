#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/tls/client.h"
#include "runtime/tls/context.h"

namespace minke::proxy {

struct ListenerKeys {
  std::vector<tls::IdentityPtr> identities;  // None: handshakes fail.
  tls::ClientCheck clients;
};

// The certificates that one table names and that could be read, and whom it trusts. It never
// changes. A table of Ingresses goes by names, and one with listeners by their numbers.
struct Keyring {
  // The name's own, its wildcard's, one for any name, or the default. Null if there is none.
  const tls::Identity* for_name(const std::string& name) const {
    const size_t dot = name.find('.');
    auto found = by_host.find(name);
    if (found == by_host.end() && dot != name.npos) found = by_host.find('*' + name.substr(dot));
    if (found == by_host.end()) found = by_host.find("");
    return (found == by_host.end() ? fallback : found->second).get();
  }

  // A terminated stream is served with its own Secret, or not at all.
  const tls::Identity* for_stream(const std::string& name) const {
    const auto found = by_stream.find(name);
    return found == by_stream.end() ? nullptr : found->second.get();
  }

  tls::Context context;
  std::unordered_map<std::string, tls::IdentityPtr> by_host;
  std::unordered_map<std::string, tls::IdentityPtr> by_stream;
  tls::IdentityPtr fallback;
  std::vector<ListenerKeys> listeners;
  std::vector<tls::ClientPtr> backends;  // Null for one that is reached in the clear.
};

}  // namespace minke::proxy
