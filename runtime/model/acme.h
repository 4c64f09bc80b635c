// The path on which a certificate authority checks an HTTP-01 challenge (RFC 8555, section 8.3).
#pragma once

#include <algorithm>
#include <string_view>

#include "runtime/base/text.h"
#include "runtime/model/pattern.h"

namespace minke {

inline constexpr std::string_view kAcmeFolder = "/.well-known/acme-challenge/";

// Whether it names one token, as a solver's path does. cert-manager writes it as Exact, or as
// ImplementationSpecific, which is a regex here.
inline bool is_acme_challenge(const Pattern& pattern) {
  const std::string_view text = pattern.text;
  return text.starts_with(kAcmeFolder) && text.size() > kAcmeFolder.size() &&
         std::ranges::all_of(text.substr(kAcmeFolder.size()),
                             [](char c) { return is_alnum(c) || c == '-' || c == '_'; });
}

}  // namespace minke
