#include <algorithm>
#include <filesystem>

#include "cli/core/terminal.h"
#include "cli/input/code_flags.h"
#include "cli/input/table_input.h"
#include "compiler/link/link.h"
#include "runtime/artifact/artifact.h"
#include "runtime/base/file.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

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
  if (std::ranges::any_of(table.backends, comes_from(AddressSource::kEndpoints))) {
    report_note(
        "the artifact holds pod addresses, which go stale at the next rollout; "
        "keep it current with minke sync, or compile with --endpoints service");
  }
  if (linked.fallback_routes > 0) {
    report_note(fmt::format("past the state budget, and so matched more slowly by RE2: {}",
                            plural(linked.fallback_routes, "regex route")));
  }
}

// A slip such as `-o k8s/*.yaml` must not cost a manifest.
bool holds_manifests(const std::filesystem::path& file) {
  const std::filesystem::path ending = file.extension();
  std::error_code absent;
  return (ending == ".yaml" || ending == ".yml" || ending == ".json") &&
         std::filesystem::exists(file, absent) && !looks_like_artifact(file);
}

std::string contents_text(const Table& table) {
  const std::string routes = fmt::format("{} in {}", plural(table.route_count(), "route"),
                                         plural(table.sets.size(), "set"));
  return table.streams.empty() ? routes : routes + ", " + plural(table.streams.size(), "stream");
}

class Compile : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.manifests.paths, "Files, folders, or - for standard input");
    flags.option("-o,--output", "FILE", output_, "The artifact to write").required = true;
    input_.declare(flags);
    code_.declare(flags);
  }

  Result<int> run() override {
    if (const auto usable = check_usage(); !usable) return fail(usable);
    input_.options.to_serve = true;
    input_.options.without_own_class = routes::WithoutOwnClass::kStop;
    const auto built = input_.build();
    if (!built) return fail(built);
    if (!*built) {
      report_error(fmt::format("{} was not written, because of the errors above", output_));
      return kExitFound;
    }
    const Table& table = (*built)->table;
    const auto linked = link_table(table);
    if (!linked) return fail(linked);
    if (const auto written = replace_file(output_, linked->bytes); !written) return fail(written);

    report_surprises(table, *linked, input_.options.table.backends);
    print_error(fmt::format("wrote {}: {}, {} bytes\n", printable(output_), contents_text(table),
                            linked->bytes.size()));
    return kExitFine;
  }

 private:
  Result<> check_usage() const {
    if (input_.options.table.profile == Profile::kIngressNginx) {
      return fail(
          "the profile ingress-nginx is a model, and minke's proxy does no redirects, rewrites or "
          "canaries; "
          "compile with --profile kubernetes, and see what that changes with minke diff");
    }
    if (output_.empty()) return fail("--output needs a file's name");
    if (output_ == "-") return fail("an artifact is written to a file, and not to standard output");
    for (const std::string& path : input_.manifests.paths) {
      std::error_code absent;
      if (std::filesystem::equivalent(path, output_, absent))
        return fail("{} is both an input and the output", path);
    }
    if (holds_manifests(output_)) {
      return fail("{} is named like a manifest, and would be overwritten; -o names the artifact",
                  output_);
    }
    return {};
  }

  Result<link::Linked> link_table(const Table& table) const {
    Progress progress("compiling sets");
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
