// The parts of a route's JSON as text that is safe to print, so that every command words them
// alike.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/json_fwd.h"

namespace minke::cli {

// A string or a number. Anything else is empty.
std::string shown(const Json& object, const char* key);

// "shop/api:8000"
std::string backend_name(const Json& backend);

// "Prefix /api", or under ingress-nginx "location = /api".
std::string pattern_text(const Json& route);

// "shop/api" for an Ingress, and "KongRoute/shop/api" for another kind.
std::string object_text(const Json& route);

// Each is empty if the route has none.
std::string place_text(const Json& route);
std::string methods_text(const Json& route);
std::string priority_text(const Json& route);

// "header x-version: 2, query id: 7". Empty if the route has none.
std::string conditions_text(const Json& route);

// "listener https of Gateway/infra/edge: HTTPS on port 443, for *.example.com"
std::string listener_text(const Json& listener);

// What filters, timeouts and TLS settings do, of an outcome or a route: "mirrors 10% to
// shop/v2:80".
std::vector<std::string> effects_text(const Json& outcome);

// A section on the objects that did not attach, of an explanation or a listing. Empty without any.
std::string unattached_text(const Json& report);

// "x-version: 2; x-new: always", of a request. Empty if it has none.
std::string headers_text(const Json& request);

// "90% to shop/v1:80, 10% to shop/v2:80", of an outcome or a route. Empty without shares.
std::string shares_text(const Json& outcome);

}  // namespace minke::cli
