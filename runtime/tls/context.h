// The server's side of TLS. One context serves every worker and outlives reloads, so a session
// resumes wherever it lands.
#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/net/channel.h"
#include "runtime/tls/trust.h"

namespace minke::tls {

// A certificate, its chain and its key.
struct Identity;
using IdentityPtr = std::shared_ptr<const Identity>;

std::chrono::system_clock::time_point expiry_of(const Identity& identity);

// Those that have the name itself, or else a wildcard for it, or else all. The order stays.
std::vector<const Identity*> best_for(std::span<const IdentityPtr> all, std::string_view name);

enum class Alpn : uint8_t { kNone, kHttp };

// What a client meets in one handshake.
struct Welcome {
  // Never empty. For each type of key the first is used, and the client's abilities choose a type.
  std::span<const Identity* const> identities;
  std::string_view server_name;
  uint16_t port = 0;
  Alpn alpn = Alpn::kNone;
  ClientCheck clients;
};

// What the client of an accepted channel showed, or null. `check` is the one that it was met with.
std::shared_ptr<ClientProof> proof_from(const net::Channel& channel, const ClientCheck& check);

class Context {
 public:
  static Result<Context> create();

  // Replaces the ticket key if it is more than an hour old.
  void rotate_ticket_keys();

  // From PEM files, which may be one file. Fails unless handshakes could use them.
  static Result<IdentityPtr> load(const std::string& certificate_path, const std::string& key_path);

  // Becomes the handler of `socket`. The new channel reports on_connected after the handshake.
  // It resumes only sessions of the same name and port, and none where it checks clients.
  net::ChannelPtr accept(net::Loop& loop, net::ChannelPtr socket, const Welcome& welcome) const;

 private:
  struct Handle;
  std::shared_ptr<Handle> handle_;
};

}  // namespace minke::tls
