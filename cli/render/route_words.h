// The parts of a route's JSON as text that is safe to print, so that every command words them
// alike.
#pragma once

#include <string>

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

// "set shop.example.com"
std::string set_heading(const std::string& kind, const std::string& host);

}  // namespace minke::cli
