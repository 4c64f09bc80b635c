// The annotations of ingress-nginx that decide where a request goes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/controllers/nginx/checks.h"
#include "compiler/controllers/nginx/snippets.h"
#include "runtime/model/table.h"

namespace minke::nginx {

// The first rule that applies decides where a request goes.
struct Canary {
  std::string header;
  std::string header_value;
  std::string header_pattern;
  std::string cookie;
  uint32_t weight = 0;
  uint32_t weight_total = 100;
};

struct BackendProtocol {
  Protocol version = Protocol::kHttp1;
  bool uses_tls = false;

  // If nginx verifies the backend: the name that it asks for, and "namespace/name" of the Secret
  // that holds the CA and nginx's own certificate.
  std::string server_name, secret;

  auto operator<=>(const BackendProtocol&) const = default;
};

// Each pointer is the annotation that turns its feature on, or null.
struct Settings {
  const manifest::Entry* use_regex = nullptr;
  const manifest::Entry* rewrite = nullptr;
  const manifest::Entry* redirect = nullptr;  // temporal-redirect, else permanent-redirect.
  const manifest::Entry* app_root = nullptr;
  const manifest::Entry* www_redirect = nullptr;
  const manifest::Entry* aliases = nullptr;
  const manifest::Entry* upstream_host = nullptr;
  const manifest::Entry* fallback_service = nullptr;  // default-backend
  const manifest::Entry* forwarded_prefix = nullptr;
  const manifest::Entry* location_snippet = nullptr;  // configuration-snippet
  const manifest::Entry* server_snippet = nullptr;
  std::vector<Rejection> rejections;
  std::string denial;  // Why its locations answer 503, if they do.
  // Its own, with its custom-headers and the ConfigMap's location-snippet.
  LocationSnippet snippet;
  BackendProtocol protocol;
  uint16_t redirect_status = 0;
  bool ssl_redirect = true;
  bool force_ssl_redirect = false;
  bool preserve_trailing_slash = false;
  std::optional<Canary> canary;
  std::optional<Cors> cors;

  // Null if the controller takes the Ingress.
  const Rejection* reason_to_drop() const;

  bool rewrites(std::string_view location) const;

  // The annotation that makes this location a regex, and with it every other of its host.
  const manifest::Entry* regex_flag(std::string_view location) const;
};

Settings read_settings(const manifest::Object& object, const GlobalSettings& global);

// Without the spaces around it. Empty for null.
std::string value_of(const manifest::Entry* annotation);

}  // namespace minke::nginx
