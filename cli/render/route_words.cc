#include "cli/render/route_words.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

std::vector<std::string> texts_at(const Json& object, const char* key) {
  std::vector<std::string> texts;
  for (const Json& text : object.value(key, Json::array()))
    texts.push_back(printable(text.get<std::string>()));
  return texts;
}

std::string header_list(const Json& object, const char* key) {
  std::vector<std::string> headers;
  for (const Json named = object.value(key, Json::object());
       const auto& [name, value] : named.items())
    headers.push_back(printable(name + ": " + value.get<std::string>()));
  return join(headers, "; ");
}

std::string tls_text(const Json& tls) {
  std::string text = shown(tls, "sni");
  const auto add = [&](const char* label, const std::string& value) {
    if (!value.empty()) text += label + value;
  };
  add(", trusting ", join(texts_at(tls, "authorities"), " and "));
  add(", expecting ", join(texts_at(tls, "subject_alt_names"), " or "));
  add(", showing ", shown(tls, "client_certificate"));
  return text;
}

std::vector<std::string> effects_of_one(const Json& outcome) {
  std::vector<std::string> effects;
  const auto add = [&](std::string_view label, const std::string& value,
                       std::string_view unit = "") {
    if (!value.empty()) effects.push_back(fmt::format("{}{}{}", label, value, unit));
  };
  add("the request gets ", header_list(outcome, "request_headers"));
  add("the request loses ", join(texts_at(outcome, "removed_request_headers"), ", "));
  if (const auto upstream = outcome.find("upstream");
      upstream != outcome.end() && upstream->is_object())
    add("the request loses ", join(texts_at(*upstream, "removed_headers"), ", "));
  add("the response gets ", header_list(outcome, "response_headers"));
  add("the response loses ", join(texts_at(outcome, "removed_response_headers"), ", "));
  for (const Json& mirror : outcome.value("mirrors", Json::array())) {
    add(fmt::format("mirrors {:.4g}% to ", mirror.at("percent").get<double>()),
        backend_name(mirror.at("backend")));
  }
  add("CORS: ", shown(outcome, "cors"));
  const Json timeouts = outcome.value("timeouts", Json::object());
  add("request timeout ", shown(timeouts, "request_ms"), " ms");
  add("backend timeout ", shown(timeouts, "backend_request_ms"), " ms");
  if (const Json& backend = outcome.at("backend"); backend.contains("tls"))
    add("TLS to the backend as ", tls_text(backend.at("tls")));
  add("client certificate: ", shown(outcome, "client_certificate"));
  for (const std::string& text : texts_at(outcome, "not_understood")) add("not understood: ", text);
  return effects;
}

std::vector<std::string> effects_of_share(const Json& share) {
  std::vector<std::string> effects = effects_of_one(share);
  const Json upstream = share.value("upstream", Json());
  if (!upstream.is_object()) return effects;
  effects.push_back(
      fmt::format("sent as {} with Host: {}", shown(upstream, "path"), shown(upstream, "host")));
  if (!headers_text(upstream).empty()) effects.push_back("sent with " + headers_text(upstream));
  return effects;
}

}  // namespace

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

std::string conditions_text(const Json& route) { return join(texts_at(route, "conditions"), ", "); }

std::string listener_text(const Json& listener) {
  const std::string host = shown(listener, "hostname");
  return fmt::format("listener {} of {}{}: {} on port {}{}", shown(listener, "name"),
                     shown(listener, "object"), listener.at("file").is_null() ? " (assumed)" : "",
                     shown(listener, "protocol"), shown(listener, "port"),
                     host.empty() ? "" : ", for " + host);
}

std::vector<std::string> effects_text(const Json& outcome) {
  std::vector<std::string> effects = effects_of_one(outcome);
  const Json shares = outcome.value("shares", Json::array());
  if (shares.empty() || outcome.contains("canary")) return effects;
  // The outcome is that of the heaviest share. What the others do not share is told for each.
  std::vector<std::vector<std::string>> by_share;
  for (const Json& share : shares) by_share.push_back(effects_of_share(share));
  const auto is_common = [&](const std::string& effect) {
    return std::ranges::all_of(
        by_share, [&](const auto& own) { return std::ranges::count(own, effect) > 0; });
  };
  for (size_t i = 0; i < shares.size(); ++i) {
    for (const std::string& effect : by_share[i]) {
      if (is_common(effect) || shares[i].at("backend").is_null()) continue;
      std::erase(effects, effect);
      effects.push_back(fmt::format("for {}: {}", backend_name(shares[i].at("backend")), effect));
    }
  }
  return effects;
}

std::string unattached_text(const Json& report) {
  std::string text;
  for (const Json& one : report.value("unattached", Json::array()))
    text += fmt::format("  {} ({}): {}\n", object_text(one), place_text(one), shown(one, "reason"));
  return text.empty() ? text : "not attached\n" + text;
}

std::string headers_text(const Json& request) { return header_list(request, "headers"); }

std::string shares_text(const Json& outcome) {
  const Json shares = outcome.value("shares", Json::array());
  double total = 0;
  for (const Json& share : shares) total += share.at("weight").get<double>();
  std::vector<std::string> parts;
  for (const Json& share : shares) {
    const std::string status = shown(share, "status");
    parts.push_back(fmt::format("{:.4g}% {}", 100 * share.at("weight").get<double>() / total,
                                status.empty() && share.at("backend").is_null() ? "closed"
                                : status.empty() ? "to " + backend_name(share.at("backend"))
                                                 : "get " + status));
  }
  return join(parts, ", ");
}

}  // namespace minke::cli
