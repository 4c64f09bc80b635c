// The controller's ConfigMap: settings for all hosts, and defaults for annotations.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/routes/build_table.h"

namespace minke::nginx {

// How much harm an annotation could do. The controller drops an Ingress that has one above its
// annotations-risk-level.
enum class Risk : uint8_t { kLow, kMedium, kHigh, kCritical };

struct GlobalSettings {
  const manifest::ConfigMap* source = nullptr;   // Null: all is at its default.
  std::vector<const routes::Catalog*> catalogs;  // Where the ConfigMaps that it names may be.

  bool allows_snippets = false;
  Risk risk_level = Risk::kHigh;
  bool risk_level_is_assumed = false;  // Snippets are allowed in the way of a release before 1.12.
  bool checks_values = true;
  bool strict_path_types = true;
  std::vector<std::string> blocked_words;

  bool ssl_redirect = true;
  bool force_ssl_redirect = false;
  uint16_t redirect_status = 308;
  std::vector<std::string> plain_prefixes{"/.well-known/acme-challenge"};  // Never redirected.
  std::string hsts = "max-age=31536000; includeSubDomains";                // Empty: none.
  HeaderEdits request_headers, response_headers;

  // Empty if the ConfigMap lacks the key.
  std::string_view value(std::string_view key) const;
  // The value's items, which have commas between them.
  std::vector<std::string> list(std::string_view key) const;

  // `name` is "NAMESPACE/NAME". Null if the input lacks it.
  const manifest::ConfigMap* find_config_map(std::string_view name) const;
};

bool looks_like_settings(const manifest::ConfigMap& map);

// Where a cluster may keep the settings, if one of the objects is the controller's, and the
// ConfigMaps of headers that they name.
void add_config_map_needs(const manifest::Store& store, std::set<manifest::Need>& needs);

// From the ConfigMap of --controller-config, or else from the one in the input that has the labels
// or a usual name of the controller's. `declarations` tell several controllers apart.
GlobalSettings read_global_settings(std::span<const routes::Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options);

}  // namespace minke::nginx
