// The server's side of TLS. One context serves every worker and outlives reloads, so a session
// resumes wherever it lands.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "runtime/base/result.h"
#include "runtime/net/channel.h"

namespace minke::tls {

// A certificate, its chain and its key.
struct Identity;
using IdentityPtr = std::shared_ptr<const Identity>;

std::chrono::system_clock::time_point expiry_of(const Identity& identity);

enum class Alpn : uint8_t { kNone, kHttp };

class Context {
 public:
  static Result<Context> create();

  // Replaces the ticket key if it is more than an hour old.
  void rotate_ticket_keys();

  // From PEM files, which may be one file. Fails unless handshakes could use them.
  static Result<IdentityPtr> load(const std::string& certificate_path, const std::string& key_path);

  // Becomes the handler of `socket`. The new channel reports on_connected after the handshake.
  // It resumes only sessions that were made for the same `server_name`.
  net::ChannelPtr accept(net::Loop& loop, net::ChannelPtr socket, const Identity& identity,
                         std::string_view server_name, Alpn alpn) const;

 private:
  struct Handle;
  std::shared_ptr<Handle> handle_;
};

}  // namespace minke::tls
