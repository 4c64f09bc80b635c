#include "compiler/controllers/traefik/options.h"

#include <algorithm>
#include <array>

#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

struct Switch {
  std::string_view key;
  bool Options::* member;
};

constexpr auto kSwitches = std::to_array<Switch>({
    {"allowCrossNamespace", &Options::allow_cross_namespace},
    {"allowEmptyServices", &Options::allow_empty_services},
    {"allowExternalNameServices", &Options::allow_external_name_services},
    {"allowSnippetAnnotations", &Options::allow_snippet_annotations},
    {"proxyRequestBuffering", &Options::proxy_request_buffering},
    {"strictPrefixMatching", &Options::strict_prefix_matching},
    {"strictValidatePathType", &Options::strict_validate_path_type},
});

Result<> set_switch(bool& target, std::string_view key, std::string_view value) {
  if (value != "true" && value != "false") return fail("{} takes true or false", key);
  target = value == "true";
  return {};
}

Result<> set_in_entry_point(EntryPoint& entry, std::string_view key, std::string_view value) {
  if (key == "tls") return set_switch(entry.tls, key, value);
  if (key == "asDefault") return set_switch(entry.as_default, key, value);
  if (key == "port") {
    entry.port = parse_integer<uint16_t>(value).value_or(0);
    return entry.port != 0 ? Result<>() : fail("port takes a number from 1 to 65535");
  }
  if (key != "redirectToHttps")
    return fail("an entry point has port, tls, asDefault and redirectToHttps, and no \"{}\"", key);
  if (value != "permanent" && value != "temporary")
    return fail("redirectToHttps takes permanent or temporary");
  entry.redirect_status = value == "permanent" ? 301 : 302;
  return {};
}

Result<> unknown_option(std::string_view key) {
  std::vector<std::string_view> keys = {"defaultRuleSyntax", "entryPoints"};
  for (const Switch& one : kSwitches) keys.push_back(one.key);
  if (const auto meant = closest(key, keys))
    return fail("traefik has no setting \"{}\"; did you mean \"{}\"?", key, *meant);
  return fail("traefik has no setting \"{}\"; its settings are {}", key,
              join(std::vector<std::string>(keys.begin(), keys.end()), ", "));
}

Result<> set_option(Options& options, std::string_view key, std::string_view value) {
  if (const auto* found = std::ranges::find(kSwitches, key, &Switch::key); found != kSwitches.end())
    return set_switch(options.*found->member, key, value);
  if (key == "defaultRuleSyntax") {
    options.is_v2_by_default = value == "v2";
    return value == "v2" || value == "v3" ? Result<>() : fail("{} takes v2 or v3", key);
  }
  const std::vector<std::string_view> parts = split(key, '.');
  if (parts[0] != "entryPoints") return unknown_option(parts[0]);
  if (parts.size() != 3) return fail("entryPoints takes a map, such as internal: {{port: 8080}}");
  options.entry_points_are_given = true;
  std::vector<EntryPoint>& all = options.entry_points;
  auto named = std::ranges::find(all, parts[1], &EntryPoint::name);
  if (named == all.end()) named = all.insert(all.end(), {std::string(parts[1])});
  return set_in_entry_point(*named, parts[2], value);
}

// As Traefik's Helm chart and k3s set them up.
Options default_options() {
  return {.entry_points = {{"web", 80}, {"websecure", 443, true}, {"traefik"}, {"metrics"}}};
}

// An entry point that was given this port replaces the chart's.
void put_in_place(std::vector<EntryPoint>& all, size_t place, uint16_t port) {
  const auto other = std::find_if(all.begin() + 2, all.end(),
                                  [&](const EntryPoint& one) { return one.port == port; });
  if (other == all.end() && all[place].port == port) return;
  const EntryPoint chosen = other != all.end() ? *other : EntryPoint{"", port};
  if (other != all.end()) all.erase(other);
  if (all[place].port != port) all.push_back(EntryPoint(all[place]));
  all[place] = chosen;
}

}  // namespace

Result<> check_setting(std::string_view key, std::string_view value) {
  Options options;
  return set_option(options, key, value);
}

Options read_options(const std::map<std::string, std::string>& settings) {
  constexpr std::string_view kPrefix = "traefik.";
  Options options = default_options();
  for (const auto& [key, value] : settings) {
    if (key.starts_with(kPrefix) && !set_option(options, key.substr(kPrefix.size()), value)) break;
  }
  put_in_place(options.entry_points, 0, 80);
  put_in_place(options.entry_points, 1, 443);
  return options;
}

}  // namespace minke::traefik
