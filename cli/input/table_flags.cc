#include "cli/input/table_flags.h"

#include <algorithm>

#include "cli/input/settings.h"
#include "compiler/driver/class_controllers.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

void declare_backends(Flags& flags, routes::BackendOptions& options) {
  const auto add_override = [&options](const std::string& text) -> Result<> {
    auto parsed = routes::BackendOverride::parse(text);
    if (!parsed) return fail(parsed);
    options.overrides.push_back(std::move(*parsed));
    return {};
  };
  flags
      .custom(
          "--backend", "SERVICE=ADDRESSES", add_override,
          "Send a Service's requests elsewhere: [NAMESPACE/]NAME[:PORT]=HOST:PORT[,HOST:PORT...]")
      .repeatable = true;

  const auto set_endpoints = [&options](const std::string& choice) {
    options.skip_endpoints = choice == "service";
    return Result<>();
  };
  Flag& endpoints =
      flags.custom("--endpoints", "pods|service", set_endpoints,
                   "Use pods' addresses, or each Service's own, which outlives a rollout");
  endpoints.choices = {"pods", "service"};
  endpoints.default_text = options.skip_endpoints ? "service" : "pods";

  const auto set_domain = [&options](const std::string& domain) -> Result<> {
    const auto parsed = parse_host_port(domain, 0);
    if (domain.empty() || !parsed || parsed->host != domain)
      return fail("\"{}\" is not a domain name", domain);
    options.cluster_domain = domain;
    return {};
  };
  flags.custom("--cluster-domain", "DOMAIN", set_domain, "The suffix of Services' DNS names")
      .default_text = options.cluster_domain;
}

Result<> load_controller_config(const std::string& path, routes::TableOptions& options) {
  const auto source = manifest::load_source(path);
  if (!source) return fail(source);
  manifest::Manifests read = manifest::read_source(*source, {});
  for (const Finding& finding : read.findings) {
    if (finding.group == Group::kSyntax && finding.severity == Severity::kError)
      return fail("{}:{}: {}", path, finding.span.line, finding.message);
  }
  if (read.store.all<manifest::ConfigMap>().empty()) return fail("{} holds no ConfigMap", path);
  options.controller_config = std::make_shared<const routes::Catalog>(std::move(read));
  return {};
}

// "a,b" would select nothing, and lint would pass.
void refuse_commas(Flag& flag) {
  flag.set = [set = flag.set](const std::string& name) -> Result<> {
    if (!name.contains(',')) return set(name);
    return fail("\"{}\" is several names; repeat the flag, or in .minke.yaml write a list", name);
  };
}

}  // namespace

void declare_selection(Flags& flags, routes::Selection& selection) {
  flags.group("Selection");
  refuse_commas(flags.option("--class", "NAME", selection.classes, "Take objects of this class"));
  flags.toggle("--all-classes", selection.all_classes, "Take objects of every class");
  refuse_commas(flags.option("-n,--namespace", "NAME", selection.namespaces,
                             "Take objects of this namespace"));
  const auto set_selector = [&selection](const std::string& text) -> Result<> {
    auto parsed = routes::LabelSelector::parse(text);
    if (!parsed) return fail(parsed);
    selection.labels = std::move(*parsed);
    return {};
  };
  flags.custom("-l,--selector", "SELECTOR", set_selector, "Take objects by label, as kubectl does");
  flags.option("--parent", "NAMESPACE/NAME", selection.parent,
               "Take only the table of this Gateway");
  flags.option("--claim", "NAME", selection.claim,
               "Take the objects that joined this Claim, and its address");
}

void declare_routing(Flags& flags, driver::BuildOptions& options) {
  flags.group("Routing");
  declare_profile(flags, "--profile", options.table.controller,
                  "How routes are ordered and matched")
      .default_text = "that of each class's controller";
  Flag& profile = flags.all().back();
  profile.set = [set = profile.set, &options](const std::string& name) {
    options.profile = driver::ProfileFrom::kSettings;
    return set(name);
  };
  const auto add_controller = [&options](const std::string& text) -> Result<> {
    const std::vector<std::string_view> sides = split(text, '=');
    if (sides.size() != 2 || sides[0].empty()) return fail("\"{}\" is not CLASS=CONTROLLER", text);
    if (driver::controller_named(sides[1]) == nullptr)
      return fail("\"{}\" is no profile; for a controller that has none, write \"other\"",
                  sides[1]);
    // The command line is read first, and wins over .minke.yaml.
    options.controllers.emplace(sides[0], sides[1]);
    return {};
  };
  flags
      .custom("--controller", "CLASS=CONTROLLER", add_controller,
              "Say which controller serves a class: a profile, or other")
      .repeatable = true;
  declare_backends(flags, options.table.backends);
  const auto add_owner = [&options](const std::string& text) {
    return options.table.host_owners.add(text);
  };
  flags
      .custom("--host-owner", "HOST=NAMESPACES", add_owner,
              "Allow only these namespaces to have rules and certificates for a host")
      .repeatable = true;
  flags.option("--ignore-annotation", "KEY", options.table.ignored_annotations,
               "Accept another controller's annotation, although minke does not honour it");
  flags.custom(
      "--controller-config", "FILE",
      [&options](const std::string& path) { return load_controller_config(path, options.table); },
      "Take ingress-nginx's settings from this ConfigMap");
  declare_settings(flags, options.severities, &options.table.controller_settings);
  flags.after_parsing([&options](const Flags& parsed) {
    if (parsed.find("--profile")->given) options.profile = driver::ProfileFrom::kFlag;
    return Result<>();
  });
}

void declare_skip_invalid(Flags& flags, driver::BuildOptions& options) {
  flags.group("Routing");
  flags.toggle("--skip-invalid", options.skip_invalid,
               "Go on past bad objects: their paths answer 503, or 403");
}

Flag& declare_profile(Flags& flags, std::string names, const routes::Controller*& profile,
                      std::string help) {
  const auto set = [&profile](const std::string& name) {
    profile = routes::find_profile(name);
    return Result<>();
  };
  std::vector<std::string> choices;
  for (const routes::Controller* one : routes::profiles()) choices.emplace_back(one->name());
  Flag& flag = flags.custom(std::move(names), join(choices, "|"), set, std::move(help));
  flag.choices = choices;
  return flag;
}

Result<> check_servable(const routes::Controller& profile) {
  if (profile.is_own()) return {};
  return fail(
      "the profile {} is a model of another proxy, which minke does not imitate; use minke "
      "convert, "
      "or use --profile kubernetes and see what that changes with minke diff",
      profile.name());
}

}  // namespace minke::cli
