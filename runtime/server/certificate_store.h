#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/artifact/details.h"
#include "runtime/proxy/keyring.h"
#include "runtime/proxy/loaded_table.h"
#include "runtime/proxy/monitor.h"
#include "runtime/server/backoff.h"
#include "runtime/server/file_watch.h"
#include "runtime/server/server.h"
#include "runtime/server/trust_cache.h"

namespace minke::server {

// Reads the certificates that a table names, and reads them again when their files change. A file
// that goes bad is logged, and the last good certificate stays.
class CertificateStore {
 public:
  // Fails if the options name something that cannot be used.
  static Result<CertificateStore> create(const CertificateOptions& options);

  // Without `has_tls` it is empty, and no certificate is missed.
  std::shared_ptr<const proxy::Keyring> keyring_for(const proxy::LoadedTable& table, bool has_tls);

  // Looks at every file that the last keyring needed, and at the age of the ticket keys. True if a
  // new keyring would differ.
  bool refresh();

  std::vector<proxy::CertificateStatus> statuses() const;

 private:
  struct KeyPair {
    std::string certificate_path;
    std::string key_path;
    std::optional<std::pair<FileStamp, FileStamp>> stamps;
    tls::IdentityPtr identity;
    Backoff backoff;
  };
  using KeyPairs = std::map<std::string, KeyPair>;

  Result<> load_default(const CertificateOptions& options);
  void add_names(const Artifact& artifact, KeyPairs& known, proxy::Keyring& keyring);
  void add_listeners(const Details& details, KeyPairs& known, proxy::Keyring& keyring);
  tls::ClientPtr client_for(const BackendTls& wanted, const Details& details, KeyPairs& known);
  bool update(const std::string& name, KeyPair& pair);
  tls::IdentityPtr identity_of(const std::string& secret, KeyPairs& known);

  std::string folder_;
  tls::Context context_;
  TrustCache trust_;
  KeyPairs pairs_;  // By "NAMESPACE/SECRET", or "default".
};

}  // namespace minke::server
