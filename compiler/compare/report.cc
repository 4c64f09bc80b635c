#include "compiler/compare/report.h"

#include <algorithm>

#include "compiler/driver/answers.h"
#include "compiler/prove/diff_json.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::compare {
namespace {

Json setting_json(const SettingChange& change) {
  return {{"host", text_or_null(change.host)},
          {"object", text_or_null(change.object)},
          {"setting", change.setting},
          {"old", change.before ? Json(*change.before) : Json()},
          {"new", change.after ? Json(*change.after) : Json()},
          {"cause", change.cause}};
}

}  // namespace

Json comparison_json(std::span<const Compared> pairs, const std::set<std::string>& accepted) {
  Json all = {{"changes", Json::array()},      {"settings", Json::array()},
              {"unproven", Json::array()},     {"unchanged_hosts", 0},
              {"other_hosts_unchanged", true}, {"tables", Json::array()}};
  SettingChanges settings;
  for (const auto& [one, other, diff, own_settings] : pairs) {
    Json json = prove::diff_json(one->table, other->table, diff);
    for (const char* list : {"changes", "unproven"}) {
      for (Json& entry : json[list]) {
        if (pairs.size() > 1) entry["table"] = other->plan.name;
        all[list].push_back(std::move(entry));
      }
    }
    all["unchanged_hosts"] = all["unchanged_hosts"].get<size_t>() + diff.unchanged_hosts;
    if (!diff.other_hosts_unchanged) all["other_hosts_unchanged"] = false;
    all["tables"].push_back(
        {{"old", driver::table_json(one->plan)}, {"new", driver::table_json(other->plan)}});
    settings.insert(own_settings.begin(), own_settings.end());
  }
  for (const SettingChange& change : settings) all["settings"].push_back(setting_json(change));
  for (const char* list : {"changes", "settings"}) {
    for (Json& entry : all[list]) {
      if (accepted.contains(entry.at("cause"))) entry["accepted"] = true;
    }
  }
  return all;
}

bool passes(const Json& comparison) {
  const auto is_accepted = [](const Json& entry) { return entry.contains("accepted"); };
  return comparison.at("unproven").empty() &&
         std::all_of(comparison.at("changes").begin(), comparison.at("changes").end(),
                     is_accepted) &&
         std::all_of(comparison.at("settings").begin(), comparison.at("settings").end(),
                     is_accepted);
}

std::vector<std::string> cause_names() {
  using namespace routes::cause;
  std::vector<std::string> names(kEnumNames<prove::Cause>.begin(), kEnumNames<prove::Cause>.end());
  for (const std::string_view name : {kAccess, kAnnotation, kCertificate, kClass, kProtocol,
                                      kService, kSetting, kTimeouts, kTuning})
    names.emplace_back(name);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace minke::compare
