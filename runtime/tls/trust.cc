#include "runtime/tls/trust.h"

#include <openssl/pem.h>

#include "runtime/tls/trust_store.h"

namespace minke::tls {
namespace {

// A damaged block costs only its own certificate.
std::vector<Owner<X509>> read_certificates(std::string_view pem) {
  constexpr std::string_view kBegin = "-----BEGIN CERTIFICATE-----";
  constexpr auto kNoPassword = +[](char*, int, int, void*) { return -1; };
  std::vector<Owner<X509>> found;
  for (size_t start = pem.find(kBegin); start != pem.npos;) {
    const size_t next = pem.find(kBegin, start + kBegin.size());
    const std::string_view block = pem.substr(start, next - start);
    const Owner<BIO> reader(BIO_new_mem_buf(block.data(), static_cast<int>(block.size())));
    Owner<X509> certificate(PEM_read_bio_X509(reader.get(), nullptr, kNoPassword, nullptr));
    if (certificate) found.push_back(std::move(certificate));
    start = next;
  }
  return found;
}

// As the handshake would.
bool verify_client(const ClientProof& proof, const Authorities& authorities) {
  const Owner<X509_STORE_CTX> job(X509_STORE_CTX_new());
  bool valid = job &&
               X509_STORE_CTX_init(job.get(), authorities.store.get(), proof.leaf.get(),
                                   proof.chain.get()) == 1 &&
               X509_STORE_CTX_set_default(job.get(), "ssl_client") == 1;
  if (valid) {
    X509_VERIFY_PARAM_set_auth_level(X509_STORE_CTX_get0_param(job.get()), proof.security_level);
    valid = X509_verify_cert(job.get()) == 1;
  }
  ERR_clear_error();
  return valid;
}

// A connection with no store of its own would go by its context's.
std::shared_ptr<Authorities> no_authorities() {
  auto made = std::make_shared<Authorities>();
  if (!made->store) throw std::bad_alloc();
  return made;
}

}  // namespace

AuthoritiesPtr read_authorities(std::string_view pem) {
  auto made = no_authorities();
  made->certificates = read_certificates(pem);
  X509_STORE_set_flags(made->store.get(), X509_V_FLAG_PARTIAL_CHAIN);
  for (const Owner<X509>& certificate : made->certificates)
    X509_STORE_add_cert(made->store.get(), certificate.get());
  ERR_clear_error();
  return made;
}

AuthoritiesPtr system_authorities() {
  auto made = no_authorities();
  X509_STORE_set_default_paths(made->store.get());
  ERR_clear_error();
  return made;
}

bool passes(const ClientCheck& check, ClientProof* proof) {
  if (!check.authorities || check.is_optional) return true;
  if (proof == nullptr) return false;
  if (proof->judged_by != check.authorities) {
    proof->judged_by = check.authorities;
    proof->is_valid = verify_client(*proof, *check.authorities);
  }
  return proof->is_valid;
}

}  // namespace minke::tls
