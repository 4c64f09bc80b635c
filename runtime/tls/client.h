// The gateway's side of TLS to a backend.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "runtime/tls/context.h"

namespace minke::tls {

// The one protocol that a backend is offered.
enum class Offer : uint8_t { kNothing, kHttp1, kHttp2 };

// One way to connect, which never changes. No session is resumed, so every connection is verified.
class Client : public std::enable_shared_from_this<Client> {
 public:
  struct Settings {
    std::string server_name;
    // DNS names and URIs. If there are any, the certificate needs one in place of `server_name`.
    std::vector<std::string> alternative_names;
    AuthoritiesPtr authorities;
    bool needs_certificate = false;
    IdentityPtr certificate;  // Null if none is needed, or if it could not be read.

    bool operator<(const Settings& other) const;
  };

  explicit Client(Settings settings) : settings_(std::move(settings)) {}

  const Settings& settings() const { return settings_; }
  bool can_connect() const { return !settings_.needs_certificate || settings_.certificate; }

  // Becomes the handler of `socket`, which is still connecting. The new channel sends none of its
  // output before the backend is verified, and then reports on_connected. Null on failure.
  net::ChannelPtr connect(net::Loop& loop, net::ChannelPtr socket, Offer offer) const;

 private:
  void warn_of_failure(std::string_view reason) const;

  Settings settings_;
  mutable std::atomic<net::Time> next_warning_;
};

using ClientPtr = std::shared_ptr<const Client>;

}  // namespace minke::tls
