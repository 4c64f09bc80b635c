#include <optional>

#include "compiler/controllers/nginx/rules/each_server.h"
#include "runtime/base/text.h"
#include "runtime/model/explain.h"

namespace minke::nginx {
namespace {

using ServerPaths = std::vector<const ServerPath*>;

// The paths that never asked to be regexes. Prefix / means the same as one.
ServerPaths bystanders(const Server& server) {
  ServerPaths found;
  for (const ServerPath& entry : server.entries) {
    const Settings& settings = entry.bid.settings();
    const bool asked = settings.use_regex != nullptr || settings.rewrite != nullptr;
    if (entry.bid.rule != nullptr && !asked && (entry.exact || entry.text != "/"))
      found.push_back(&entry);
  }
  return found;
}

// A URL that the path takes only because it is a regex, or an empty string.
std::string stray_url(const Explainer& explainer, const std::string& host,
                      const ServerPath& entry) {
  std::string upper = entry.text;
  for (char& c : upper) c = is_lower(c) ? static_cast<char>(c - ('a' - 'A')) : c;
  for (const std::string& path :
       {entry.text.ends_with('/') && !entry.exact ? upper : entry.text + "x", upper}) {
    const auto request =
        request_for(example_url(host, spell_path(/*decodes_every_escape=*/true, path)));
    const Route* winner =
        request && path != entry.text ? explainer.decide(*request).route : nullptr;
    if (winner != nullptr && winner->field == entry.bid.rule->path.path &&
        explainer.table().origins[winner->origin].short_name() == entry.bid.ingress->name()) {
      return request->url();
    }
  }
  return "";
}

void name_bystanders(const ServerPaths& entries, const Explainer& explainer,
                     const std::string& host, Problem& problem) {
  constexpr size_t kMostNamed = 5;
  for (const ServerPath* entry : entries) {
    const manifest::Object& object = entry->bid.ingress->object();
    problem.involved.push_back(&object);
    if (problem.notes.size() == kMostNamed) continue;
    problem.notes.push_back(
        fmt::format("{} did not ask for it, and its {} {} now ignores case and is open at its end",
                    cite(object, entry->bid.rule->path.span), entry->exact ? "Exact" : "Prefix",
                    quote(entry->text)));
    if (problem.example.empty()) problem.example = stray_url(explainer, host, *entry);
  }
  if (entries.size() > kMostNamed)
    problem.notes.push_back("the same goes for " +
                            plural(entries.size() - kMostNamed, "more path"));
}

void check_regex_mode(const Routing& routing, Report& report) {
  std::optional<Explainer> explainer;
  for_each_server(routing, [&](const std::string& host, const Server& server) {
    const ServerPaths entries = server.regex_cause != nullptr ? bystanders(server) : ServerPaths{};
    if (entries.empty()) return;
    if (!explainer) explainer.emplace(routing.table());
    Problem& problem =
        report.add(server.regex_cause->object(), *server.regex_annotation,
                   fmt::format("{} turns every path of {} into a regex, in other Ingresses too",
                               short_key(*server.regex_annotation), server_name(host)));
    name_bystanders(entries, *explainer, host, problem);
    problem.fix =
        "give this Ingress a host of its own, or write the other paths as regexes, with use-regex: "
        "\"true\"";
  });
}

}  // namespace

extern const Rule kRegexMode{
    .name = "nginx-regex-mode",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "one annotation turns other Ingresses' paths into regexes",
    .help =
        R"(Under ingress-nginx, one `use-regex` or `rewrite-target` makes every path of its host a regex, in
every Ingress and namespace. Such a regex ignores case and is open at its end, so another team's
Exact `/hello` also serves `/HELLO` and `/hello/x`.

Move the Ingress to a host of its own. Or set `use-regex: "true"` on the others and say what they
mean, such as `/hello$`. Other controllers do not do this, so the extra requests go elsewhere
after a migration: `minke diff` lists them.)",
    .check_routing = check_regex_mode,
};

}  // namespace minke::nginx
