#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/tls/client.h"

namespace minke::server {

// Gives the same object for the same authorities, or the same settings toward a backend, from one
// keyring to the next. Connections are told apart by these objects, so a reload that changes
// nothing for them costs them nothing.
class TrustCache {
 public:
  using Ids = std::vector<std::string>;
  using PemById = std::map<std::string, std::string>;

  // Starts a keyring. What the last one did not ask for is forgotten.
  void next_keyring();

  // An id that `all` lacks adds nobody.
  tls::AuthoritiesPtr authorities(const Ids& ids, const PemById& all);
  tls::AuthoritiesPtr system_authorities();
  tls::ClientPtr client(const tls::Client::Settings& settings);

 private:
  struct Used {
    std::map<std::string, tls::AuthoritiesPtr> by_pem;
    std::map<Ids, tls::AuthoritiesPtr> by_ids;
    std::map<tls::Client::Settings, tls::ClientPtr> clients;
  };

  Used now_, before_;
  tls::AuthoritiesPtr system_;
};

}  // namespace minke::server
