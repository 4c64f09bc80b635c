// The annotations of ingress-nginx that decide where a request goes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/objects/objects.h"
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
  const manifest::Entry* snippet = nullptr;
  uint16_t redirect_status = 0;
  bool ssl_redirect = true;
  bool force_ssl_redirect = false;
  bool preserve_trailing_slash = false;
  std::optional<Canary> canary;

  bool rewrites(std::string_view location) const;

  // The annotation that makes this location a regex, and with it every other of its host.
  const manifest::Entry* regex_flag(std::string_view location) const;
};

Settings read_settings(const manifest::Object& object);

// Without the spaces around it. Empty for null.
std::string value_of(const manifest::Entry* annotation);

// "use-regex"
std::string_view short_key(const manifest::Entry& annotation);

}  // namespace minke::nginx
