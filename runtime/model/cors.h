// Cross-origin resource sharing, as a gateway does it on behalf of its backends.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/model/headers.h"

namespace minke {

class RequestView;

// In each list, "*" stands for all.
struct Cors {
  std::vector<std::string> origins;  // "https://*.example.com:8443"
  std::vector<std::string> methods, headers, exposed;
  bool credentials = false;
  uint32_t max_age = 5;

  bool operator==(const Cors&) const = default;
};

// The gateway answers these itself.
bool is_preflight(const RequestView& request);

// What the response gains. It is only Vary unless the request's origin is allowed.
HeaderEdits cors_headers(const Cors& cors, const RequestView& request);

// As Gateway API has it: besides, a backend can grant no origin or credentials that `cors` does
// not.
HeaderEdits exclusive_cors_headers(const Cors& cors, const RequestView& request);

// "origins https://a.example; methods GET, PUT; max age 5". Equal for policies that do the same.
std::string describe(const Cors& cors);

}  // namespace minke
