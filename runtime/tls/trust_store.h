// What trust.h hides from those who do not call OpenSSL.
#pragma once

#include <vector>

#include "runtime/identity/openssl.h"
#include "runtime/tls/trust.h"

namespace minke::tls {

struct Authorities {
  Owner<X509_STORE> store{X509_STORE_new()};
  std::vector<Owner<X509>> certificates;  // Empty for the system's.
};

struct ClientProof {
  Owner<X509> leaf;
  Owner<STACK_OF(X509)> chain;
  int security_level = 0;    // The handshake's, which bounds the keys and signatures of the chain.
  AuthoritiesPtr judged_by;  // The last that it was verified against, if any.
  bool is_valid = false;     // By those.
};

}  // namespace minke::tls
