// Follows references from one object to another: backends, certificates and CAs, the grants that
// they need across namespaces, and the policies that ask for TLS to a backend.
#pragma once

#include <map>
#include <set>

#include "compiler/apis/gateway/implementations.h"
#include "compiler/apis/gateway/objects.h"
#include "compiler/routes/catalog.h"
#include "compiler/routes/declaration.h"

namespace minke::gateway {

// Why a controller would set a condition against an object.
struct Fault {
  std::string_view reason;  // As a status has it.
  std::string message;
  routes::Written at;
  std::string fix;
  const manifest::Object* involved = nullptr;

  // False if it rests on what the input may only lack, or on what a vendor may support. Then a
  // status reports it, and the table goes on as if all were well.
  bool is_sure = true;
};

inline constexpr std::string_view kRefNotPermitted = "RefNotPermitted";
inline constexpr std::string_view kBackendNotFound = "BackendNotFound";

// Whether an implementation that is not minke may well know the kind.
bool is_vendors_kind(const Reference& reference, const Implementation& implementation);

struct PolicyState {
  const BackendTlsPolicy* policy = nullptr;
  std::optional<Fault> refusal;
  std::vector<Fault> unresolved;
};

// Each check gives nothing if the reference is good. `field` is its path.
class References {
 public:
  explicit References(const routes::Catalog& catalog);

  // With `trusts_absent`, a namespace of which the input holds nothing is taken to have its grant.
  std::optional<Fault> check_backend(const AnyRoute& route, const Reference& backend,
                                     const std::string& field, const Implementation& implementation,
                                     bool trusts_absent) const;
  std::optional<Fault> check_certificate(const Resource& from, const Reference& secret,
                                         const std::string& field) const;
  std::optional<Fault> check_authority(const Resource& from, const Reference& authority,
                                       const std::string& field) const;

  // Null if the gateway speaks no TLS to this port of the Service.
  const PolicyState* policy_for(const Reference& backend) const;

  const std::vector<PolicyState>& policies() const { return policies_; }

 private:
  using Target = std::tuple<std::string_view, std::string_view, std::string_view>;

  std::optional<Fault> check_grant(const Resource& from, const Reference& to,
                                   const std::string& field) const;
  bool is_promised(std::string_view kind, const Reference& reference) const;
  void add_policy(const BackendTlsPolicy& policy);

  const routes::Catalog& catalog_;
  std::multimap<std::string_view, const ReferenceGrant*> grants_;  // By namespace.
  std::set<std::string_view> described_;  // The namespaces that have a Service or a grant.
  std::vector<PolicyState> policies_;
  std::map<Target, size_t> policy_numbers_;  // By namespace, Service and port name.
};

// The older comes first, and then the first by namespace and name. An object with no date is yet
// to be created.
bool is_older(const manifest::Object& one, const manifest::Object& other);

// "ConfigMap/shop/ca", sorted.
std::vector<std::string> reference_ids(std::span<const Reference> references);

}  // namespace minke::gateway
