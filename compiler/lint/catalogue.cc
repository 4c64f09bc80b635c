#include "compiler/lint/catalogue.h"

#include <algorithm>

#include "compiler/objects/rules.h"
#include "compiler/routes/api.h"

namespace minke::lint {

// Each is defined in the file of its name.
extern const Rule kBackendPort443;
extern const Rule kBackendTls;
extern const Rule kCertificateExpiry;
extern const Rule kCertificateHostMismatch;
extern const Rule kCompetingDefaultBackends;
extern const Rule kCompetingSecrets;
extern const Rule kCrossNamespaceReference;
extern const Rule kDuplicateObject;
extern const Rule kForeignAccessControl;
extern const Rule kForeignAnnotation;
extern const Rule kForeignRouting;
extern const Rule kGlobAsRegex;
extern const Rule kGuessedPort;
extern const Rule kHostNotOwned;
extern const Rule kHostWithoutPaths;
extern const Rule kInvalidPathMatch;
extern const Rule kInvalidPriority;
extern const Rule kInvalidRegex;
extern const Rule kInvalidSuppression;
extern const Rule kKeyMismatch;
extern const Rule kMissingClass;
extern const Rule kMissingPort;
extern const Rule kMissingSecret;
extern const Rule kMissingService;
extern const Rule kMisspeltAnnotation;
extern const Rule kNamespaceTakeover;
extern const Rule kNoReadyEndpoints;
extern const Rule kNotServed;
extern const Rule kObjectLimit;
extern const Rule kRouteTakeover;
extern const Rule kStreamConflict;
extern const Rule kUnmatchablePath;
extern const Rule kUnprovenRoute;
extern const Rule kUnreachableRoute;
extern const Rule kUnrenderedInput;
extern const Rule kUnresolvedPortName;
extern const Rule kUnusableSecret;

namespace {

std::vector<Rule> list_rules() {
  std::vector<Rule> rules = {
      kBackendPort443,
      kBackendTls,
      kCertificateExpiry,
      kCertificateHostMismatch,
      kCompetingDefaultBackends,
      kCompetingSecrets,
      kCrossNamespaceReference,
      kDuplicateObject,
      kForeignAccessControl,
      kForeignAnnotation,
      kForeignRouting,
      kGlobAsRegex,
      kHostNotOwned,
      kHostWithoutPaths,
      kInvalidPathMatch,
      kInvalidPriority,
      kInvalidRegex,
      kInvalidSuppression,
      kKeyMismatch,
      kMissingClass,
      kMissingPort,
      kMissingSecret,
      kMissingService,
      kMisspeltAnnotation,
      kNoReadyEndpoints,
      kNotServed,
      kRouteTakeover,
      kStreamConflict,
      kUnmatchablePath,
      kUnprovenRoute,
      kUnreachableRoute,
      kUnrenderedInput,
      kUnresolvedPortName,
      kUnusableSecret,
      kGuessedPort,
      kNamespaceTakeover,
      kObjectLimit,
  };
  for (const routes::Api& api : routes::apis()) {
    for (const Rule* rule : api.rules) rules.push_back(*rule);
  }
  for (const routes::Controller* controller : routes::profiles()) {
    for (const Rule* rule : controller->rules) rules.emplace_back(*rule).only_under = controller;
  }
  for (const manifest::ReadingRule& rule : manifest::kReadingRules) {
    rules.push_back({.name = rule.name,
                     .group = rule.group,
                     .severity = rule.severity,
                     .runs_in = RunsIn::kEveryCommand,
                     .summary = rule.summary,
                     .help = rule.help});
  }
  std::ranges::sort(rules, {}, [](const Rule& rule) { return std::pair(rule.group, rule.name); });
  return rules;
}

std::vector<std::string_view> list_names() {
  std::vector<std::string_view> names;
  for (const Rule& rule : all_rules()) {
    if (std::ranges::find(names, group_name(rule.group)) == names.end())
      names.push_back(group_name(rule.group));
    names.push_back(rule.name);
  }
  return names;
}

}  // namespace

const std::vector<Rule>& all_rules() {
  static const std::vector<Rule> kRules = list_rules();
  return kRules;
}

const Rule* find_rule(std::string_view name) {
  const auto found = std::ranges::find(all_rules(), name, &Rule::name);
  return found != all_rules().end() ? &*found : nullptr;
}

std::span<const std::string_view> rule_and_group_names() {
  static const std::vector<std::string_view> kNames = list_names();
  return kNames;
}

}  // namespace minke::lint
