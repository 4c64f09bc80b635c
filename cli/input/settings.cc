#include "cli/input/settings.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/core/backslash.h"
#include "compiler/lint/catalogue.h"
#include "compiler/objects/manifests.h"
#include "compiler/routes/controller.h"
#include "compiler/yaml/tree.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

namespace fs = std::filesystem;
using manifest::Node;
using manifest::NodeType;
using ControllerSettings = std::map<std::string, std::string>;

constexpr std::string_view kSettingsName = ".minke.yaml";

enum class Form {
  kSwitch,
  kValue,
  kList,       // The command line replaces it.
  kAddedList,  // The command line adds to it.
  kRules,
  kControllers,
  kEnvironments,  // ManifestInput reads these.
};

// Each but `rules` is the default of the flag of its name, in the commands that have that flag.
struct Setting {
  std::string_view key;
  Form form = Form::kValue;
};

constexpr auto kSettings = std::to_array<Setting>({
    {"accept", Form::kAddedList},
    {"all-classes", Form::kSwitch},
    {"allow-empty", Form::kSwitch},
    {"backend", Form::kList},
    {"baseline"},
    {"claim"},
    {"class", Form::kList},
    {"cluster-domain"},
    {"controllers", Form::kControllers},
    {"controller-config"},
    {"default-namespace"},
    {"endpoints"},
    {"environments", Form::kEnvironments},
    {"exclude", Form::kAddedList},
    {"fail-on"},
    {"format"},
    {"host-owner", Form::kAddedList},
    {"ignore-annotation", Form::kAddedList},
    {"namespace", Form::kList},
    {"no-render", Form::kSwitch},
    {"profile"},
    {"rules", Form::kRules},
    {"selector"},
    {"skip-invalid", Form::kSwitch},
    {"target", Form::kList},
    {"var", Form::kAddedList},
});

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  const auto meant = closest(word, known);
  return meant ? fmt::format("; did you mean \"{}\"?", *meant) : "";
}

// Empty if there is none.
fs::path find_settings() {
  std::error_code ignored;
  const fs::path start = fs::current_path(ignored);
  for (fs::path folder = start;; folder = folder.parent_path()) {
    if (fs::exists(fs::symlink_status(folder / kSettingsName, ignored)))
      return (folder / kSettingsName).lexically_relative(start);
    if (!folder.has_relative_path()) return {};
  }
}

// As an absolute glob. One with no slash inside it matches at any depth, as in .gitignore.
std::string glob_under(const fs::path& folder, std::string_view glob) {
  std::error_code ignored;
  fs::path base = fs::weakly_canonical(fs::absolute(folder, ignored), ignored);
  const bool any_depth = glob.find('/') >= glob.size() - 1;
  for (; glob.starts_with("../"); glob.remove_prefix(3)) base = base.parent_path();
  return fmt::format("{}/{}{}", literal_glob(base.native()), any_depth ? "**/" : "", glob);
}

class SettingsFile {
 public:
  SettingsFile(fs::path path, const Flags& flags, driver::Severities& severities,
               ControllerSettings* controller_settings)
      : path_(std::move(path)),
        flags_(flags),
        severities_(severities),
        controller_settings_(controller_settings) {}

  Result<> apply() {
    const auto source = manifest::load_source(path_);
    if (!source) return fail(source);
    const auto trees = manifest::parse_documents((*source)->text());
    if (!trees) return fail_at(trees.error().span, trees.error().message);
    if (trees->empty()) return {};
    const Node& root = trees->front().root;
    if (trees->size() > 1)
      return fail_at((*trees)[1].root.span, "settings are one document, and this is a second");
    if (!root.is(NodeType::kMap))
      return fail_at(root.span, "settings are a map, such as profile: kubernetes");
    for (const Node& entry : root.children) {
      if (const auto applied = apply_entry(entry); !applied) return applied;
    }
    return {};
  }

 private:
  std::unexpected<std::string> fail_at(Span span, std::string_view message) const {
    return fail("{}:{}:{}: {}", path_.string(), span.line, span.column, message);
  }

  Result<> apply_entry(const Node& entry) {
    const auto* const setting = std::ranges::find(kSettings, entry.key, &Setting::key);
    const auto vendor =
        std::ranges::find(routes::profiles(), entry.key, &routes::Controller::vendor);
    const bool is_vendors = vendor != routes::profiles().end() && !entry.key.empty();
    if (setting == kSettings.end() && !is_vendors) return unknown_setting(entry);
    if (entry.replaces_line != 0)
      return fail_at(entry.key_span,
                     fmt::format("{} is also set on line {}", entry.key, entry.replaces_line));
    if (is_vendors) return apply_to_controller(**vendor, entry, "");
    if (entry.is(NodeType::kNull) || setting->form == Form::kEnvironments) return {};
    if (setting->form == Form::kRules) return apply_rules(entry);
    if (setting->form == Form::kControllers) return apply_controllers(entry);
    if (setting->form == Form::kSwitch && !entry.is(NodeType::kBool))
      return fail_at(entry.span, fmt::format("{} takes true or false", entry.key));
    const bool takes_list = setting->form == Form::kList || setting->form == Form::kAddedList;
    const bool is_list = takes_list && entry.is(NodeType::kList);
    for (const Node& value : is_list ? entry.children : std::span(&entry, 1)) {
      if (value.is(NodeType::kList) || value.is(NodeType::kMap) || value.text.empty()) {
        return fail_at(value.span,
                       fmt::format("{} takes {}", entry.key,
                                   takes_list ? "a string, or a list of strings" : "one string"));
      }
      if (const auto applied = apply_value(*setting, value); !applied) return applied;
    }
    return {};
  }

  Result<> unknown_setting(const Node& entry) const {
    if (entry.key == "fetch")
      return fail_at(entry.key_span, "a repository cannot turn on the network; give --fetch");
    std::vector<std::string_view> keys;
    keys.reserve(kSettings.size());
    for (const Setting& setting : kSettings) keys.push_back(setting.key);
    for (const routes::Controller* controller : routes::profiles()) {
      if (!controller->vendor.empty() && keys.back() != controller->vendor)
        keys.push_back(controller->vendor);
    }
    std::string hint = suggestion(entry.key, keys);
    if (hint.empty())
      hint = "; the settings are " + join(std::vector<std::string>(keys.begin(), keys.end()), ", ");
    return fail_at(entry.key_span, fmt::format("there is no setting \"{}\"{}", entry.key, hint));
  }

  Result<> apply_rules(const Node& rules) {
    if (!rules.is(NodeType::kMap))
      return fail_at(rules.span, "rules takes a map, such as missing-service: off");
    for (const Node& rule : rules.children) {
      if (const auto set = set_severity(severities_, rule.key, rule.text); !set)
        return fail_at(rule.key_span, set.error());
    }
    return {};
  }

  Result<> apply_controllers(const Node& map) const {
    if (!map.is(NodeType::kMap))
      return fail_at(map.span, "controllers takes a map, such as internal: ingress-nginx");
    const Flag* flag = flags_.find("--controller");
    for (const Node& entry : map.children) {
      const auto accepted = flag->accept(fmt::format("{}={}", entry.key, entry.text));
      if (!accepted)
        return fail_at(entry.span, accepted.error().substr(std::string_view("--").size()));
    }
    return {};
  }

  // A controller gets each value of nested maps, with the keys that lead to it joined by dots.
  Result<> apply_to_controller(const routes::Controller& controller, const Node& node,
                               const std::string& key) const {
    if (key.empty() && node.is(NodeType::kNull)) return {};
    if (key.empty() && !node.is(NodeType::kMap))
      return fail_at(node.span, fmt::format("{} takes a map of its settings", node.key));
    if (!node.is(NodeType::kMap) || (!key.empty() && node.children.empty())) {
      const std::string value(!node.is(NodeType::kBool) ? node.text
                              : node.integer != 0       ? "true"
                                                        : "false");
      if (const auto checked = controller.check_setting(key, value); !checked)
        return fail_at(node.key_span, checked.error());
      if (controller_settings_ != nullptr)
        (*controller_settings_)[fmt::format("{}.{}", controller.vendor, key)] = value;
      return {};
    }
    for (const Node& entry : node.children) {
      if (entry.replaces_line != 0)
        return fail_at(entry.key_span,
                       fmt::format("{} is also set on line {}", entry.key, entry.replaces_line));
      const std::string inner = fmt::format("{}{}{}", key, key.empty() ? "" : ".", entry.key);
      if (const auto applied = apply_to_controller(controller, entry, inner); !applied)
        return applied;
    }
    return {};
  }

  bool is_given(std::string_view name) const {
    return flags_.find(name) != nullptr && flags_.find(name)->given;
  }

  // Null if this command has no use for the setting, or the command line overrides it.
  const Flag* flag_for(const Setting& setting) const {
    const std::string_view key = setting.key;
    if (key == "format" && flags_.find("--fail-on") == nullptr)
      return nullptr;  // Other commands have other formats.
    const bool chooses_class = key == "class" || key == "all-classes" || key == "claim";
    if (chooses_class && (is_given("--class") || is_given("--all-classes") || is_given("--claim")))
      return nullptr;
    const Flag* flag = flags_.find(fmt::format("--{}", key));
    return flag != nullptr && (!flag->given || setting.form == Form::kAddedList) ? flag : nullptr;
  }

  Result<> apply_value(const Setting& setting, const Node& value) const {
    const Flag* flag = flag_for(setting);
    if (flag == nullptr || (setting.form == Form::kSwitch && value.integer == 0)) return {};
    std::string text(value.text);
    if (setting.key == "exclude" && text.starts_with('!'))
      return fail_at(value.span, "exclude cannot take files back with !; narrow the other globs");
    if (setting.key == "exclude")
      text = glob_under(path_.has_parent_path() ? path_.parent_path() : ".", text);
    if (setting.key == "baseline" || setting.key == "controller-config")
      text = (path_.parent_path() / text).lexically_normal();
    const auto accepted = flag->accept(text);
    if (accepted) return {};
    const std::vector<std::string_view> choices(flag->choices.begin(), flag->choices.end());
    return fail_at(value.span, accepted.error().substr(std::string_view("--").size()) +
                                   suggestion(text, choices));
  }

  fs::path path_;
  const Flags& flags_;
  driver::Severities& severities_;
  ControllerSettings* controller_settings_;  // Null if the command builds no table.
};

}  // namespace

void declare_settings(Flags& flags, driver::Severities& severities,
                      ControllerSettings* controller_settings) {
  const auto take = [](const std::string&) { return Result<>(); };
  flags.group("Settings");
  flags.custom("--config", "FILE", take, "Read defaults from this file").default_text =
      "the nearest .minke.yaml";
  flags.custom("--no-config", "", take, "Read no such file");
  flags.after_parsing([&severities, controller_settings](const Flags& parsed) -> Result<> {
    const auto path = settings_path(parsed);
    if (!path) return fail(path);
    return path->empty() ? Result<>()
                         : SettingsFile(*path, parsed, severities, controller_settings).apply();
  });
}

Result<fs::path> settings_path(const Flags& parsed) {
  const Flag* named = parsed.find("--config");
  if (named == nullptr) return {};
  if (parsed.find("--no-config")->given)
    return named->given ? fail("give --config or --no-config, not both") : Result<fs::path>();
  if (named->given) return named->last_value;
  fs::path path = find_settings();
  if (std::error_code ignored; fs::is_other(path, ignored))
    return fail("{} is not a file; remove it, or add --no-config", path.string());
  return path;
}

Result<> set_severity(driver::Severities& severities, std::string_view name,
                      std::string_view level) {
  constexpr std::array<std::string_view, 4> kLevels = {"note", "warning", "error", "off"};
  const auto names = lint::rule_and_group_names();
  if (std::ranges::find(names, name) == names.end()) {
    const std::string hint = suggestion(name, names);
    return fail("there is no rule or group \"{}\"{}", name,
                hint.empty() ? "; see minke lint --list-rules" : hint);
  }
  if (level == "false") level = "off";  // What a tool that rewrites YAML makes of a bare off.
  const auto* const found = std::ranges::find(kLevels, level);
  if (found == kLevels.end())
    return fail("{} takes off, note, warning or error, not \"{}\"{}", name, level,
                suggestion(level, kLevels));
  severities.set(std::string(name),
                 level == "off" ? std::nullopt
                                : std::optional(static_cast<Severity>(found - kLevels.begin())));
  return {};
}

}  // namespace minke::cli
