#include "compiler/controllers/traefik/providers/middlewares.h"

#include <algorithm>

#include "compiler/objects/words.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

constexpr std::string_view kStepTypes =
    "stripPrefix stripPrefixRegex addPrefix replacePath replacePathRegex redirectScheme "
    "redirectRegex";
constexpr std::string_view kGuardTypes = "basicAuth digestAuth forwardAuth ipAllowList ipWhiteList";
constexpr std::string_view kHarmlessTypes =
    "headers compress buffering retry rateLimit inFlightReq circuitBreaker errors "
    "passTLSClientCert contentType grpcWeb";

Result<> add_regexes(std::span<const std::string> texts, Step& step) {
  for (const std::string& text : texts) {
    auto regex = GoRegex::compile(step.kind == Step::Kind::kRedirectRegex ? text : trim(text));
    if (!regex) return fail(regex);
    if (!regex->is_usable()) step = unknown_step(step.written + " is too large for minke");
    step.regexes.push_back(std::move(*regex));
  }
  return {};
}

Result<Step> step_for(const Middleware& middleware) {
  const std::string& type = middleware.types[0];
  Step step{.written = fmt::format("{} {}", type, middleware.content), .text = middleware.text};
  if (middleware.permanent) std::tie(step.status, step.other_status) = std::pair(301, 308);
  if (type == "stripPrefix") {
    step.kind = Step::Kind::kStripPrefix;
    step.prefixes = middleware.list;
  } else if (type == "stripPrefixRegex") {
    step.kind = Step::Kind::kStripPrefix;
    if (const auto added = add_regexes(middleware.list, step); !added) return fail(added);
  } else if (type.ends_with("Regex")) {
    const bool redirects = type == "redirectRegex";
    step.kind = redirects ? Step::Kind::kRedirectRegex : Step::Kind::kReplacePathRegex;
    step.text = redirects ? std::string_view(middleware.replacement) : trim(middleware.replacement);
    if (const auto added = add_regexes({&middleware.text, 1}, step); !added) return fail(added);
  } else if (type == "replacePath") {
    step.kind = Step::Kind::kReplacePath;
  } else if (step.text.empty()) {
    return fail("{} has no {}", type, type == "addPrefix" ? "prefix" : "scheme");
  } else if (type == "addPrefix") {
    step.kind = Step::Kind::kAddPrefix;
  } else {
    step.kind = Step::Kind::kRedirectScheme;
    if (middleware.replacement != (step.text == "https" ? "443" : "80"))
      step.port = middleware.replacement;
  }
  return step;
}

void add_as_setting(const Middleware& middleware, Router& router) {
  const std::string& type = middleware.types[0];
  const bool is_known = has_word(kGuardTypes, type) || has_word(kHarmlessTypes, type);
  // A plugin may do anything, and so may a type of a later release.
  const bool may_guard = !has_word(kHarmlessTypes, type) || middleware.checks_hosts;
  const bool may_hold_token = !is_known || has_word("headers forwardAuth", type);
  const std::string value = may_hold_token
                                ? "content " + middleware.content_fingerprint.substr(0, 12)
                                : middleware.content;
  std::string name = "middleware " + type;
  for (int number = 2; router.settings.contains(name); ++number)
    name = fmt::format("middleware {} {}", type, number);
  router.settings[name] = {value,
                           may_guard             ? routes::cause::kAccess
                           : type == "buffering" ? routes::cause::kTuning
                                                 : routes::cause::kSetting,
                           middleware.id()};
  if (!is_known || !middleware.odd_field.empty()) {
    router.steps.push_back(
        unknown_step(fmt::format("minke has no model of {} in {}",
                                 is_known ? middleware.odd_field : type, middleware.id())));
  }
}

}  // namespace

Result<> add_effects(const Middleware& middleware, Router& router) {
  if (middleware.types.size() != 1) return fail("a middleware must have exactly one type");
  const std::string& type = middleware.types[0];
  if (type == "chain") return {};
  routes::Setting& order = router.settings[std::string(kOrderSetting)];
  order.value += (order.value.empty() ? "" : ", ") + type;
  order.object = router.object->id();
  if (has_word(kGuardTypes, type)) order.cause = routes::cause::kAccess;
  if (!has_word(kStepTypes, type) || !middleware.odd_field.empty()) {
    add_as_setting(middleware, router);
    return {};
  }
  auto step = step_for(middleware);
  if (!step) return fail(step);
  router.steps.push_back(std::move(*step));
  return {};
}

}  // namespace minke::traefik
