// Whether the gateway could serve a Secret.
#pragma once

#include <optional>

#include "compiler/objects/objects.h"
#include "runtime/identity/identity.h"

namespace minke::routes {

// A dump sets this on a Secret in place of its key.
inline constexpr std::string_view kKeyRemovedKey = "minke.org/key-removed";

// Why `serve` would refuse the pair. Of a Secret in a dump, only the certificates are judged.
std::optional<tls::IdentityFault> identity_fault(const manifest::Secret& secret);

// False for null.
bool is_servable(const manifest::Secret* secret);

// Only the certificates of a PEM text. Some people put the key into tls.crt or ca.crt too.
std::string certificates_in(std::string_view pem);

}  // namespace minke::routes
