// A router's rule, such as Host(`a.com`) && !PathPrefix(`/admin`). Every provider writes these.
#pragma once

#include <vector>

#include "compiler/controllers/traefik/go.h"
#include "runtime/model/request.h"

namespace minke::traefik {

struct Matcher {
  // A kOpen is one that a request does not answer, such as ClientIP.
  enum class On : uint8_t { kHost, kPath, kPathPrefix, kMethod, kHeader, kQuery, kOpen };

  On on = On::kOpen;
  std::string name;              // Of a header, in lower case, or of a parameter.
  std::string value;             // For a kOpen, the matcher as it is written.
  std::optional<GoRegex> regex;  // If `value` is one.
  bool negated = false;
};

using Term = std::vector<Matcher>;  // All must hold.
using Rule = std::vector<Term>;     // One must hold.

// Traefik has no router for a rule that fails. One that is past minke's limits is a kOpen.
Result<Rule> parse_rule(std::string_view text, bool is_v2);

// `host` is normalised, and the matcher is a kHost.
bool takes_host(const Matcher& matcher, std::string_view host);

// Nothing if a kOpen decides.
std::optional<bool> holds_for(const Term& term, const Request& request, std::string_view path);

}  // namespace minke::traefik
