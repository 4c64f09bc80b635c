#include "cli/render/route_words.h"

#include <fmt/core.h>

#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {

std::string shown(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) return "";
  return found->is_string()   ? printable(found->get<std::string>())
         : found->is_number() ? found->dump()
                              : "";
}

std::string backend_name(const Json& backend) {
  const std::string port = shown(backend, "port");
  return shown(backend, "namespace") + "/" + shown(backend, "name") +
         (port.empty() ? "" : ":" + port);
}

std::string place_text(const Json& route) {
  return route.at("file").is_null() ? "" : shown(route, "file") + ":" + shown(route, "line");
}

std::string pattern_text(const Json& route) {
  if (!route.contains("nginx_location"))
    return fmt::format("{:<6} {}", shown(route, "type"), shown(route, "path"));
  const std::string location = shown(route, "nginx_location");
  return location.empty() ? "redirect " + shown(route, "path") : "location " + location;
}

std::string object_text(const Json& route) {
  if (route.at("object").is_null()) return "built in";
  const std::string object = shown(route, "object");
  return object.starts_with("Ingress/") ? object.substr(object.find('/') + 1) : object;
}

std::string methods_text(const Json& route) {
  std::vector<std::string> methods;
  for (const Json& method : route.at("methods"))
    methods.push_back(printable(method.get<std::string>()));
  return join(methods, ",");
}

std::string priority_text(const Json& route) {
  return route.at("priority").is_null() ? "" : "priority " + shown(route, "priority");
}

std::string headers_text(const Json& request) {
  std::vector<std::string> headers;
  for (const Json named = request.value("headers", Json::object());
       const auto& [name, value] : named.items())
    headers.push_back(printable(name + ": " + value.get<std::string>()));
  return join(headers, "; ");
}

std::string shares_text(const Json& outcome) {
  const Json shares = outcome.value("shares", Json::array());
  double total = 0;
  for (const Json& share : shares) total += share.at("weight").get<double>();
  std::vector<std::string> parts;
  for (const Json& share : shares) {
    const std::string status = shown(share, "status");
    parts.push_back(
        fmt::format("{:.4g}% {}", 100 * share.at("weight").get<double>() / total,
                    status.empty() ? "to " + backend_name(share.at("backend")) : "get " + status));
  }
  return join(parts, ", ");
}

}  // namespace minke::cli
