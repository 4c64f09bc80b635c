#include "runtime/server/certificate_store.h"

#include <filesystem>

#include "runtime/base/log.h"

namespace minke::server {
namespace {

constexpr const char* kDefaultName = "default";

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

}  // namespace

Result<CertificateStore> CertificateStore::create(const CertificateOptions& options) {
  if (!options.folder.empty() && !is_folder(options.folder)) {
    return fail("--tls-dir: {} is not a folder", options.folder);
  }
  auto context = tls::Context::create();
  if (!context) return fail(context);
  CertificateStore store;
  store.folder_ = options.folder;
  store.context_ = std::move(*context);
  if (options.default_cert.empty()) return store;
  if (const auto loaded = store.load_default(options); !loaded) return fail(loaded);
  return store;
}

Result<> CertificateStore::load_default(const CertificateOptions& options) {
  const std::string& path = options.default_cert;
  KeyPair pair =
      is_folder(path) ? KeyPair{path + "/tls.crt", path + "/tls.key"} : KeyPair{path, path};
  if (!options.default_key.empty()) pair.key_path = options.default_key;
  pair.stamps = {FileStamp::of(pair.certificate_path), FileStamp::of(pair.key_path)};
  auto identity = tls::Context::load(pair.certificate_path, pair.key_path);
  if (!identity) return fail("--default-cert: {}", identity.error());
  pair.identity = std::move(*identity);
  pairs_[kDefaultName] = std::move(pair);
  return {};
}

std::shared_ptr<const proxy::Keyring> CertificateStore::keyring_for(const proxy::LoadedTable& table,
                                                                    bool has_tls) {
  const Artifact& artifact = table.artifact();
  KeyPairs known = std::exchange(pairs_, {});
  proxy::Keyring keyring{.context = context_};
  if (known.contains(kDefaultName)) keyring.fallback = identity_of(kDefaultName, known);
  trust_.next_keyring();
  if (const Details* const details = artifact.details.get()) {
    add_listeners(*details, known, keyring);
    for (const std::optional<BackendTls>& wanted : details->backend_tls)
      keyring.backends.push_back(wanted ? client_for(*wanted, *details, known) : nullptr);
  } else if (has_tls) {
    add_names(artifact, known, keyring);
  }
  return std::make_shared<const proxy::Keyring>(std::move(keyring));
}

void CertificateStore::add_names(const Artifact& artifact, KeyPairs& known,
                                 proxy::Keyring& keyring) {
  const auto add = [&](auto& names, format::Str host, format::Str name_space, format::Str secret) {
    const std::string name = fmt::format("{}/{}", artifact.text(name_space), artifact.text(secret));
    if (auto identity = identity_of(name, known))
      names.emplace(artifact.text(host), std::move(identity));
  };
  for (const format::Certificate& certificate : artifact.certificates) {
    // An Ingress that names no Secret asks for the default.
    if (artifact.text(certificate.secret).empty()) continue;
    add(keyring.by_host, certificate.host, certificate.name_space, certificate.secret);
  }
  for (const format::Stream& stream : artifact.streams) {
    if (stream.mode != StreamMode::kTerminate) continue;
    add(keyring.by_stream, stream.host, artifact.origins[stream.origin].name_space, stream.secret);
  }
}

void CertificateStore::add_listeners(const Details& details, KeyPairs& known,
                                     proxy::Keyring& keyring) {
  keyring.listeners.resize(details.listeners.size());
  for (const Certificate& certificate : details.certificates) {
    if (auto identity = identity_of(certificate.name_space + "/" + certificate.secret, known))
      keyring.listeners[certificate.listener].identities.push_back(std::move(identity));
  }
  for (size_t i = 0; i < details.listeners.size(); ++i) {
    const Listener& listener = details.listeners[i];
    proxy::ListenerKeys& keys = keyring.listeners[i];
    if (keys.identities.empty() && keyring.fallback && listener.transport == Transport::kHttps)
      keys.identities = {keyring.fallback};
    if (!listener.clients) continue;
    keys.clients = {trust_.authorities(listener.clients->authorities, details.authorities),
                    listener.clients->is_optional};
  }
}

tls::ClientPtr CertificateStore::client_for(const BackendTls& wanted, const Details& details,
                                            KeyPairs& known) {
  constexpr std::string_view kSecret = "Secret/";
  const std::string& own = wanted.client_certificate;
  return trust_.client(
      {.server_name = wanted.server_name,
       .alternative_names = wanted.alternative_names,
       .authorities = wanted.authorities.empty()
                          ? trust_.system_authorities()
                          : trust_.authorities(wanted.authorities, details.authorities),
       .needs_certificate = !own.empty(),
       .certificate =
           own.starts_with(kSecret) ? identity_of(own.substr(kSecret.size()), known) : nullptr});
}

tls::IdentityPtr CertificateStore::identity_of(const std::string& secret, KeyPairs& known) {
  if (const auto seen = pairs_.find(secret); seen != pairs_.end()) return seen->second.identity;
  pairs_.insert(known.extract(secret));
  const auto [at, added] = pairs_.try_emplace(secret);
  KeyPair& pair = at->second;
  if (added && folder_.empty()) {
    log::warning("certificate {} is not served: there is no --tls-dir", secret);
  } else if (added) {
    pair.certificate_path = fmt::format("{}/{}/tls.crt", folder_, secret);
    pair.key_path = fmt::format("{}/{}/tls.key", folder_, secret);
  }
  update(secret, pair);
  return pair.identity;
}

bool CertificateStore::refresh() {
  context_.rotate_ticket_keys();
  bool changed = false;
  for (auto& [name, pair] : pairs_) changed |= update(name, pair);
  return changed;
}

bool CertificateStore::update(const std::string& name, KeyPair& pair) {
  if (pair.certificate_path.empty()) return false;
  const std::pair stamps(FileStamp::of(pair.certificate_path), FileStamp::of(pair.key_path));
  const auto before = std::exchange(pair.stamps, stamps);
  if (before == stamps && !pair.backoff.retry_is_due()) return false;
  if (before != stamps) pair.backoff = {};
  auto identity = tls::Context::load(pair.certificate_path, pair.key_path);
  if (!identity) {
    // If the pair was replaced between the two reads, the next look finds it whole.
    if (FileStamp::of(pair.certificate_path) != stamps.first) return false;
    if (pair.backoff.note(identity.error())) {
      log::warning("certificate {} {}: {}", name,
                   pair.identity ? "stays as it was" : "is not served", identity.error());
    }
    return false;
  }
  pair.backoff = {};
  if (before) log::info("certificate {} has changed", name);
  if (tls::expiry_of(**identity) < std::chrono::system_clock::now()) {
    log::warning("certificate {} has expired", name);
  }
  pair.identity = std::move(*identity);
  return true;
}

std::vector<proxy::CertificateStatus> CertificateStore::statuses() const {
  std::vector<proxy::CertificateStatus> all;
  for (const auto& [name, pair] : pairs_) {
    all.push_back({.name = name, .loaded = pair.identity != nullptr});
    if (pair.identity) all.back().expiry = tls::expiry_of(*pair.identity);
  }
  return all;
}

}  // namespace minke::server
