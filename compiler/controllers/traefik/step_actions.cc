#include "compiler/controllers/traefik/step_actions.h"

#include <algorithm>

#include "compiler/prove/stems.h"
#include "compiler/routes/regex_text.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::traefik {
namespace {

bool is_plain_path(std::string_view text, std::string_view punctuation = "/-_.~") {
  return text.starts_with('/') && !text.contains("//") && !text.contains("/.") &&
         std::ranges::all_of(text, [&](char c) { return is_alnum(c) || punctuation.contains(c); });
}

// The regex takes the whole of each path that its route matches, so it is replaced just once.
bool takes_whole_path(std::string_view regex) {
  for (const std::string_view rest : {"(/|$)(.*)", "($|/)(.*)", "?(.*)", "(.*)", "(.+)", "(/.*)"}) {
    if (regex.ends_with(rest))
      return is_plain_path(regex.substr(0, regex.size() - rest.size()), "/-_");
  }
  return false;
}

std::optional<Template> as_template(std::string_view replacement) {
  if (!is_plain_path(replacement, "/-_.~${}")) return std::nullopt;
  Template made{.written = std::string(replacement)};
  for (size_t at = 0; (at = replacement.find('$')) != std::string_view::npos;) {
    const auto [name, length] = group_reference_at(replacement.substr(at));
    if (name.size() != 1 || name[0] < '1' || name[0] > '9') return std::nullopt;
    made.add({.text = std::string(replacement.substr(0, at))});
    made.add({.part = Template::Part::kGroup, .group = static_cast<uint8_t>(name[0] - '0')});
    replacement.remove_prefix(at + length);
  }
  made.add({.text = std::string(replacement)});
  return made;
}

// Text that every path of the pattern starts with.
std::string fixed_start_of(const Pattern& pattern) {
  if (pattern.kind != MatchKind::kRegex) return pattern.text;
  const std::string_view stem = prove::stem_of(pattern);
  // A stem leaves out a last byte that a flag group could hand on to a repetition.
  const std::string longer = routes::literal_prefix(pattern.text);
  const bool is_plain_group = pattern.text.starts_with(longer + "(?:");
  return !stem.empty() && is_plain_group ? longer : std::string(stem);
}

class StepCompiler {
 public:
  StepCompiler(const Route& route, std::string unknown_end)
      : route_(route), unknown_end_(std::move(unknown_end)) {}

  std::optional<StepActions> run(std::span<const Step> steps, Action last) {
    made_.action = std::move(last);
    for (const Step& step : steps) {
      if (is_answered_) break;
      if (!add(step)) return std::nullopt;
    }
    if (auto* forward = std::get_if<Forward>(&made_.action)) forward->edits = std::move(edits_);
    return std::move(made_);
  }

 private:
  bool is_edited() const { return !std::holds_alternative<KeepPath>(edits_.path); }
  bool is_only(const char* scheme) const {
    return std::ranges::count(route_.conditions, scheme_is(scheme)) > 0;
  }

  bool add(const Step& step) {
    if (step.edits_path() && route_.pattern.kind == MatchKind::kExact &&
        step.kind != Step::Kind::kAddPrefix && step.kind != Step::Kind::kStripPrefix &&
        !step.text.contains("://")) {
      return !is_edited() && replace_exact_path(step);
    }
    switch (step.kind) {
      case Step::Kind::kStripPrefix:
        return strip_prefix(step);
      case Step::Kind::kAddPrefix:
        return add_prefix(step.text);
      case Step::Kind::kReplacePath:
        edits_.path = ReplacePath{step.text};
        return is_plain_path(step.text);
      case Step::Kind::kReplacePathRegex:
        return false;
      case Step::Kind::kRewriteTarget:
        return rewrite_target(step);
      case Step::Kind::kSetHost:
        edits_.host = Template::literal(step.text);
        return true;
      case Step::Kind::kRedirectScheme:
        return redirect_scheme(step);
      case Step::Kind::kRedirectRegex:
        if (step.location.empty()) return false;
        return answer(redirect_by_method({}, step, step.location));
      case Step::Kind::kUnknown:
        break;
    }
    return answer(Unknown{step.text + unknown_end_});
  }

  bool answer(Action last) {
    made_.action = std::move(last);
    return is_answered_ = true;
  }

  // Adds the branch for GET, if that has a status of its own, and gives the action for the rest.
  Redirect redirect_by_method(Conditions when, const Step& step, const Template& location) {
    when.push_back(method_is({"GET"}));
    Redirect redirect{.status = step.status, .location = location, .reason = step.written};
    if (step.status != step.other_status) made_.branches.emplace_back(std::move(when), redirect);
    redirect.status = step.other_status;
    return redirect;
  }

  bool redirect_scheme(const Step& step) {
    using Part = Template::Part;
    if (step.text != "https" || !step.port.empty()) return false;
    may_end_in_slash_ |= is_edited();
    if (is_only("https") || is_secured_) return true;
    if (is_edited()) return false;
    const Template location{{{.text = "https://"}, {Part::kHost}, {Part::kPath}, {Part::kQuery}},
                            "https://$host$request_uri"};
    if (is_only("http")) return answer(redirect_by_method({}, step, location));
    const Redirect others = redirect_by_method({scheme_is("http")}, step, location);
    made_.branches.emplace_back(Conditions{scheme_is("http")}, others);
    return is_secured_ = true;
  }

  bool replace_exact_path(const Step& step) {
    const std::string& path = route_.pattern.text;
    const Action result = run_steps({&step, 1}, forward_to(0), {}, {path, path});
    const auto* forward = std::get_if<Forward>(&result);
    if (forward == nullptr || !is_plain_path(path)) return false;
    edits_.request.append(forward->edits.request);
    edits_.path = forward->edits.path;
    return true;
  }

  bool strip_prefix(const Step& step) {
    const Pattern& pattern = route_.pattern;
    if (is_edited() || !step.regexes.empty()) return false;
    const std::string start = fixed_start_of(pattern);
    for (const std::string& prefix : step.prefixes) {
      if (start.starts_with(prefix))
        return is_plain_path(prefix) && strip(prefix, start.substr(prefix.size()));
      if (pattern.kind != MatchKind::kExact && prefix.starts_with(start))
        return false;  // It fits some.
    }
    return true;
  }

  // Every path of the route starts with `prefix` and then `rest`.
  bool strip(const std::string& prefix, const std::string& rest) {
    const MatchKind kind = route_.pattern.kind;
    edits_.request.set("X-Forwarded-Prefix", prefix);
    may_end_in_slash_ = prefix.ends_with('/');
    const bool ends_segment = kind != MatchKind::kStringPrefix || rest.ends_with('/');
    if (kind != MatchKind::kRegex && (rest.empty() || (is_plain_path(rest) && ends_segment))) {
      edits_.path = ReplacePrefix{true, rest == "/" ? "" : rest};
    } else {
      edits_.path = BuildPath{.path = *as_template("/$1"), .written = "/$1"};
      made_.groups = "^" + routes::quote_meta(prefix) + (prefix.ends_with('/') ? "(.*)" : "/?(.*)");
    }
    return true;
  }

  bool add_prefix(const std::string& prefix) {
    if (!is_plain_path(prefix) || prefix.ends_with('/') || may_end_in_slash_ ||
        !made_.groups.empty())
      return false;
    if (auto* whole = std::get_if<ReplacePath>(&edits_.path)) {
      whole->path.insert(0, prefix);
    } else if (auto* replace = std::get_if<ReplacePrefix>(&edits_.path)) {
      replace->prefix.insert(0, prefix);
    } else {
      edits_.path = ReplacePrefix{false, prefix + "/"};
    }
    return true;
  }

  bool rewrite_target(const Step& step) {
    const std::optional<Template> path = as_template(step.text);
    if (step.path_regex.empty() && is_plain_path(step.text) && step.forwarded_prefix.empty()) {
      edits_.path = ReplacePath{step.text};
      return true;
    }
    if (!path || route_.pattern.kind != MatchKind::kRegex || !takes_whole_path(step.path_regex) ||
        step.forwarded_prefix.contains('$')) {
      return false;
    }
    edits_.path = BuildPath{.path = *path, .written = step.text};
    made_.groups = "(?i-s)" + step.path_regex;
    if (!step.forwarded_prefix.empty())
      edits_.request.set("X-Forwarded-Prefix", step.forwarded_prefix);
    return true;
  }

  const Route& route_;
  std::string unknown_end_;
  StepActions made_;
  Edits edits_;
  bool is_answered_ = false;
  bool is_secured_ = false;        // A branch takes all of plain HTTP.
  bool may_end_in_slash_ = false;  // After a prefix is added, where a ReplacePrefix would not.
};

}  // namespace

std::optional<StepActions> as_actions(std::span<const Step> steps, Action last, const Route& route,
                                      std::string unknown_end) {
  return StepCompiler(route, std::move(unknown_end)).run(steps, std::move(last));
}

bool is_plain_request(const Request& request, const ReadTarget& target) {
  std::string scratch;
  return is_plain_path(target.spelt_path, "/-_") && target.query != "?" &&
         !request.target.contains(';') &&
         normalize_host(request.authority, scratch) == request.authority;
}

}  // namespace minke::traefik
