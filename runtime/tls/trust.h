// Whose certificates are believed, of clients and of backends.
#pragma once

#include <memory>
#include <string_view>

namespace minke::tls {

struct Authorities;
using AuthoritiesPtr = std::shared_ptr<const Authorities>;

// Each certificate in `pem` is trusted by itself, be it a root or not. With none, nobody is.
AuthoritiesPtr read_authorities(std::string_view pem);

// Those of the machine, or of SSL_CERT_FILE and SSL_CERT_DIR.
AuthoritiesPtr system_authorities();

// How a listener checks its clients.
struct ClientCheck {
  AuthoritiesPtr authorities;  // Null: it asks for no certificate.
  bool is_optional = false;    // It asks, and serves the client whatever that shows.
};

// The certificates that a client showed. It belongs to one connection.
struct ClientProof;

// `proof` is null if the client showed none. It is verified once for each set of authorities.
bool passes(const ClientCheck& check, ClientProof* proof);

}  // namespace minke::tls
