#include "runtime/http/private_pools.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/http/pool.h"

namespace minke::http {

bool authenticates_connection(FieldSpan request_fields) {
  // "Nego" covers Negotiate and Microsoft's Nego2.
  static constexpr std::string_view kSchemes[] = {"NTLM", "Nego", "Kerberos"};
  return std::ranges::any_of(request_fields, [](const HeaderField& field) {
    return field.known == Known::kAuthorization &&
           std::ranges::any_of(kSchemes, [&](std::string_view scheme) {
             return equals_ignoring_case(field.value.substr(0, scheme.size()), scheme);
           });
  });
}

PrivatePools::~PrivatePools() {
  for (const Substitute& each : substitutes_) each.own->close();
}

Pool& PrivatePools::in_place_of(Pool& shared, bool required) {
  for (const Substitute& each : substitutes_) {
    if (each.shared.get() == &shared) return *each.own;
  }
  if (!required) return shared;
  std::erase_if(substitutes_, [](const Substitute& each) {
    if (each.shared->closed()) each.own->close();
    return each.shared->closed();
  });
  substitutes_.push_back(
      {shared.shared_from_this(),
       std::make_shared<Pool>(shared.loop, shared.limits, shared.address, shared.encrypted)});
  return *substitutes_.back().own;
}

}  // namespace minke::http
