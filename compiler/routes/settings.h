// What a client or a backend could notice, though a table does not say it as a route: a
// certificate, a timeout, an annotation. diff compares each as text.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace minke::routes {

// The causes of settings that differ. Users name them in --accept, so the names never change.
namespace cause {
inline constexpr std::string_view kAccess = "access";
inline constexpr std::string_view kAnnotation = "annotation";
inline constexpr std::string_view kCertificate = "certificate";
inline constexpr std::string_view kClass = "class";
inline constexpr std::string_view kProtocol = "protocol";
inline constexpr std::string_view kService = "service";
inline constexpr std::string_view kSetting = "setting";
inline constexpr std::string_view kTimeouts = "timeouts";
inline constexpr std::string_view kTuning = "tuning";
}  // namespace cause

struct Setting {
  std::string value;
  std::string_view cause = cause::kSetting;
  std::string object;  // "Ingress/shop/api", which sets it. It does not count in a comparison.

  // The table holds all that it means for these objects, so a move to Gateway API need not keep it.
  bool is_in_table = false;
  std::string_view but_for;  // If it holds all but this, which such a move then loses.

  bool operator==(const Setting& other) const { return value == other.value; }
};

using Settings = std::map<std::string, Setting>;  // By name.

struct TableSettings {
  Settings of_table;
  std::map<std::string, Settings> by_host;  // As a rule writes it. Empty: any host.

  // For every request that a route of this origin wins.
  std::vector<Settings> by_origin;

  // For those that the routes of this origin and this Route::field win.
  std::map<std::pair<uint32_t, std::string>, Settings> by_path;
};

// A dump holds this and a fingerprint in place of a setting's secret value.
inline constexpr std::string_view kValueRemoved = "minke.org/value-removed:";

// Whether a key of a controller's ConfigMap holds a password, a token or a private key.
bool is_secret_setting(std::string_view key);

// It is the same for a value and for what a dump holds in its place.
std::string secret_fingerprint(std::string_view value);

}  // namespace minke::routes
