#include "compiler/lint/rule.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/regex_text.h"
#include "runtime/base/text.h"
#include "runtime/model/request_path.h"

namespace minke::lint {
namespace {

// Where a star follows a slash, or ends a word in what is otherwise plain text.
size_t find_glob_star(std::string_view regex) {
  bool in_class = false;
  for (size_t i = 0; i + 1 < regex.size(); ++i) {
    if (regex[i] == '\\') {
      ++i;
    } else if (regex[i] == '[' || regex[i] == ']') {
      in_class = regex[i] == '[';
    } else if (!in_class && regex[i] == '/' && regex[i + 1] == '*') {
      // "/*$" and "/*(" are written by those who mean any number of slashes.
      if (i + 2 == regex.size() || !std::string_view("$(").contains(regex[i + 2])) return i + 1;
    }
  }
  const bool ends_word =
      regex.size() > 2 && regex.ends_with('*') && is_lower(regex[regex.size() - 2]);
  return ends_word && !routes::has_regex_syntax(regex.substr(0, regex.size() - 1))
             ? regex.size() - 1
             : std::string_view::npos;
}

void explain_glob(const routes::Declaration& declaration, const routes::PathRule& rule, size_t star,
                  Problem& problem) {
  const std::string& regex = rule.pattern.text;
  const std::string stem = regex.substr(0, star - 1);
  problem.notes = {
      fmt::format("its * stands for any number of \"{}\", and not for any text", regex[star - 1])};
  problem.fix = "write [^/]+ for one segment, or .* for anything";
  if (star + 1 != regex.size() || routes::has_regex_syntax(stem)) return;
  if (stem.starts_with('/')) {
    problem.notes[0] += fmt::format(", so it matches {} too", quote(stem + "x"));
    problem.example = example_url(declaration.hosts[rule.host].name.value, encode_path(stem + "x"));
  }
  if (regex[star - 1] != '/') {
    problem.fix = "remove the *: a regex is open at its end";
  } else if (declaration.object->type->is_standard) {
    problem.fix = fmt::format("write path: {} with pathType: Prefix", stem.empty() ? "/" : stem);
  } else {
    problem.fix = fmt::format("write {}/", stem);
  }
}

void check_glob_as_regex(const Routing& routing, Report& report) {
  for (const routes::Declaration* declaration : routing.declarations) {
    if (!routing.is_ours(*declaration)) continue;
    for (const routes::PathRule* rule : written_paths(*declaration)) {
      if (rule->pattern.kind != MatchKind::kRegex || !rule->regex_error.empty()) continue;
      const size_t star = find_glob_star(rule->pattern.text);
      if (star == std::string_view::npos) continue;
      explain_glob(*declaration, *rule, star,
                   report.add(*declaration->object, rule->path,
                              fmt::format("{} looks like a glob, but is read as a regex",
                                          quote(rule->path.value))));
    }
  }
}

}  // namespace

extern const Rule kGlobAsRegex{
    .name = "glob-as-regex",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a path looks like a glob, but is read as a regex",
    .help =
        R"(In a regex, `*` repeats the character before it. So `/api/*` is `/api` and any number of
slashes, and since a regex is open at its end, it matches `/apiary` too. `/*.png` does not match
`/logo.png`.

For a path and all below it, use `pathType: Prefix`. For one segment, write `[^/]+`, and for
anything, `.*`. The final `/*` of an IngressPoint's url is a glob, and is fine.)",
    .check_routing = check_glob_as_regex,
};

}  // namespace minke::lint
