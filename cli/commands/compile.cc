#include <algorithm>
#include <set>

#include "cli/core/terminal.h"
#include "cli/input/code_flags.h"
#include "cli/input/output_path.h"
#include "cli/input/table_flags.h"
#include "cli/input/table_input.h"
#include "compiler/link/link.h"
#include "runtime/base/file.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

void warn_of_absent_authorities(const Table& table) {
  std::set<std::string_view> named;
  for (const Listener& listener : table.listeners) {
    if (listener.clients)
      named.insert(listener.clients->authorities.begin(), listener.clients->authorities.end());
  }
  for (const Backend& backend : table.backends) {
    if (backend.tls) named.insert(backend.tls->authorities.begin(), backend.tls->authorities.end());
  }
  for (const std::string_view id : named) {
    if (!table.authorities.contains(std::string(id)))
      report_warning(
          fmt::format("the input has no ca.crt for {}, so the gateway trusts nobody by it", id));
  }
}

void report_surprises(const Table& table, const link::Linked& linked,
                      const routes::BackendOptions& options) {
  const auto comes_from = [](AddressSource source) {
    return [source](const Backend& backend) {
      return backend.source == source && !backend.endpoints.empty();
    };
  };
  for (const routes::BackendOverride& given : options.overrides) {
    const bool used = std::ranges::any_of(table.backends, [&](const Backend& backend) {
      return backend.name == given.name && backend.source == AddressSource::kFlag &&
             backend.endpoints == given.addresses;
    });
    if (!used)
      report_warning(fmt::format("--backend {} matches no backend of a route", given.subject()));
  }
  warn_of_absent_authorities(table);
  if (std::ranges::any_of(table.backends, comes_from(AddressSource::kEndpoints))) {
    report_note(
        "the artifact holds pod addresses, which go stale at the next rollout; "
        "keep it current with minke sync, or compile without --endpoints pods");
  }
  if (linked.fallback_routes > 0) {
    const bool has_conditions = table.semantics->has_listeners;
    report_note(
        fmt::format("past the state budget, and so matched more slowly{}: {}",
                    has_conditions ? ", one by one" : " by RE2",
                    plural(linked.fallback_routes, has_conditions ? "route" : "regex route")));
  }
}

std::string contents_text(const Table& table) {
  std::string routes = fmt::format("{} in {}", plural(table.route_count(), "route"),
                                   plural(table.sets.size(), "set"));
  if (table.semantics->has_listeners) routes += " on " + plural(table.listeners.size(), "listener");
  return table.streams.empty() ? routes : routes + ", " + plural(table.streams.size(), "stream");
}

class Compile : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.manifests.paths, "Files, folders, or - for standard input");
    flags.option("-o,--output", "FILE", output_, "The artifact to write").required = true;
    input_.options.to_serve = input_.manifests.is_served = true;
    // After a rollout, a pod's address may be another workload's.
    input_.options.table.backends.skip_endpoints = true;
    input_.declare(flags);
    code_.declare(flags);
  }

  Result<int> run() override {
    Result<> usable = check_servable(*input_.options.table.controller);
    if (usable) usable = check_artifact_output(output_, input_.manifests.paths);
    if (!usable) return fail(usable);
    input_.options.without_own_class = routes::WithoutOwnClass::kStop;
    input_.options.takes_only_parent = true;
    const auto built = input_.build();
    if (!built) return fail(built);
    if (!*built) {
      report_error(fmt::format("{} was not written, because of the errors above", output_));
      return kExitFound;
    }
    const Table& table = (*built)->table;
    auto linked = link_table(table);
    // LLVM is not tried beforehand, since a build that finds its code cached never loads it.
    if (const auto reason = linked ? std::nullopt : code_.fall_back_to_tables()) {
      linked = link_table(table);
      if (linked) report_note(*reason);
    }
    if (!linked) return fail(linked);
    if (const auto written = replace_file(output_, linked->bytes); !written) return fail(written);

    report_surprises(table, *linked, input_.options.table.backends);
    print_error(fmt::format("wrote {}: {}, {} bytes\n", printable(output_), contents_text(table),
                            linked->bytes.size()));
    return kExitFine;
  }

 private:
  Result<link::Linked> link_table(const Table& table) const {
    Progress progress("compiling machine code");
    link::MatcherCache cache{.folder = code_.cache_folder()};
    return link::link_artifact(
        table, {.targets = code_.targets(),
                .cache = &cache,
                .progress = [&](size_t done, size_t total) { progress.update(done, total); }});
  }

  TableInput input_;
  CodeFlags code_;
  std::string output_;
};

const Registration<Compile> kCompile({
    .name = "compile",
    .summary = "Compile manifests to an artifact that the gateway serves",
    .examples = {"minke compile k8s/ -o routes.minke",
                 "minke compile k8s/ -o routes.minke --backend web=127.0.0.1:3000",
                 "helm template shop ./chart | minke compile -o routes.minke --target aarch64"},
});

}  // namespace
}  // namespace minke::cli
