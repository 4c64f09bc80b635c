// What is known of Traefik's static configuration: the key `traefik` of .minke.yaml.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/base/result.h"

namespace minke::traefik {

struct EntryPoint {
  std::string name;
  uint16_t port = 0;  // As clients see it. 0: it is not known, and is neither 80 nor 443.
  bool tls = false;   // Every router on it is a TLS router.
  bool as_default = false;
  uint16_t redirect_status = 0;  // For GET, if it redirects every request to https.
};

struct Options {
  bool strict_prefix_matching = false;
  bool allow_empty_services = false;
  bool allow_external_name_services = false;
  bool allow_cross_namespace = false;
  bool allow_snippet_annotations = false;
  bool strict_validate_path_type = true;
  bool proxy_request_buffering = false;
  bool is_v2_by_default = false;

  // The first has the port 80, and the second 443.
  std::vector<EntryPoint> entry_points;
  bool entry_points_are_given = false;  // Then there are no others.
};

// `key` is "strictPrefixMatching", or "entryPoints.web.port".
Result<> check_setting(std::string_view key, std::string_view value);

// From TableOptions::controller_settings, which check_setting() has accepted.
Options read_options(const std::map<std::string, std::string>& settings);

}  // namespace minke::traefik
