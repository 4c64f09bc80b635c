#include "runtime/server/trust_cache.h"

#include <utility>

#include "runtime/base/log.h"

namespace minke::server {

void TrustCache::next_keyring() { before_ = std::exchange(now_, {}); }

tls::AuthoritiesPtr TrustCache::authorities(const Ids& ids, const PemById& all) {
  tls::AuthoritiesPtr& found = now_.by_ids[ids];
  if (found) return found;
  std::string pem;
  for (const std::string& id : ids) {
    if (const auto entry = all.find(id); entry != all.end()) {
      pem += entry->second;
    } else if (!before_.by_ids.contains(ids)) {
      log::warning("nobody is trusted by {}: the artifact does not hold its certificates", id);
    }
  }
  now_.by_pem.insert(before_.by_pem.extract(pem));
  tls::AuthoritiesPtr& kept = now_.by_pem[pem];
  if (!kept) kept = tls::read_authorities(pem);
  return found = kept;
}

tls::AuthoritiesPtr TrustCache::system_authorities() {
  if (!system_) system_ = tls::system_authorities();
  return system_;
}

tls::ClientPtr TrustCache::client(const tls::Client::Settings& settings) {
  now_.clients.insert(before_.clients.extract(settings));
  tls::ClientPtr& kept = now_.clients[settings];
  if (!kept) kept = std::make_shared<const tls::Client>(settings);
  return kept;
}

}  // namespace minke::server
