#include "cli/input/table_input.h"

#include <algorithm>
#include <set>

#include "cli/core/terminal.h"
#include "cli/input/cluster_flags.h"
#include "cli/input/table_flags.h"
#include "cli/render/finding_text.h"
#include "compiler/routes/api.h"
#include "compiler/routes/front_ends.h"
#include "runtime/artifact/artifact.h"
#include "runtime/artifact/decode.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

Result<> check_selected(const TableInput& input, std::span<const driver::Build> builds) {
  const auto has_something = [](const driver::Build& build) {
    return !build.selected.empty() || build.refused ||
           std::ranges::count(build.findings, Severity::kError, &Finding::severity) > 0;
  };
  if (input.manifests.allow_empty || std::ranges::any_of(builds, has_something)) return {};
  return fail("{} no Ingress, Gateway or other route; if that is meant, add --allow-empty",
              builds[0].input->declarations.empty() ? "the input holds" : "the selection leaves");
}

// Empty unless the selection has objects that are in no class's table.
std::string unserved_note(const driver::Build& build, const routes::Selection& selection) {
  std::map<std::string_view, size_t> counts;
  for (const routes::Declaration& declaration : build.input->declarations) {
    const manifest::Object& object = *declaration.object;
    if (!routes::is_served_by_class(object) && selection.admits(object)) ++counts[object.kind];
  }
  if (counts.empty()) return "";
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts) parts.push_back(plural(count, kind));
  return fmt::format(
      "left out, since an artifact holds a class or a Gateway: {}; choose a Gateway with --parent",
      join(parts, ", "));
}

Result<Tables> load_artifact(const TableInput& input) {
  const auto artifact = Artifact::load(input.manifests.paths[0]);
  if (!artifact) return fail(artifact);
  if (!input.shaping_flag.empty())
    report_warning(input.shaping_flag + " has no effect on an artifact, which is already compiled");
  Tables tables(1);
  tables[0].table = decode_table(**artifact);
  tables[0].plan = routes::plan_of(tables[0].table);
  return tables;
}

// sync follows a reference to another namespace only if it is told to, and so do answers about a
// cluster.
driver::BuildOptions options_of(const TableInput& input, bool is_cluster) {
  driver::BuildOptions chosen = input.options;
  chosen.table.allow_cross_namespace =
      input.allow_cross_namespace || chosen.to_serve || !is_cluster;
  return chosen;
}

bool is_failed_render(const UnreadList::Item& entry) {
  return entry.unread.role == manifest::Unread::Role::kFailure && !entry.unread.detail.empty();
}

// The reading has warned of each failed render.
Result<bool> load_onto(const TableInput& input, const TableInput::TableUser& use,
                       UnreadList& unread) {
  auto read = input.manifests.read(input.options.selection.namespaces);
  if (!read) return fail(read);
  unread.add(*read);
  const auto tables = input.build_each(driver::declare(std::move(*read), input.options));
  if (!tables) return fail(tables);
  use("", *tables);
  return std::ranges::none_of(unread.entries(), is_failed_render);
}

}  // namespace

// diff builds twice, often from the same objects. Like standard error, the memory is the process's.
void report_findings(const driver::Build& build) {
  static std::set<std::string> printed;
  std::vector<Finding> findings;
  for (const Finding& finding : build.findings) {
    const std::string key = fmt::format(
        "{}:{}:{} {} {} {}", finding.source ? finding.source->name() : "", finding.span.line,
        finding.span.column, finding.object, finding.rule, finding.message);
    if (printed.insert(key).second) findings.push_back(finding);
  }
  print_error(repository::without_stand_ins(findings_text(findings, Painter::for_errors())));
  for (const std::string& note : build.notes) {
    if (printed.insert(note).second) report_note(note);
  }
}

void TableInput::declare(Flags& flags) {
  manifests.declare(flags);
  declare_selection(flags, options.selection);
  declare_routing(flags, options);
  declare_skip_invalid(flags, options);
  if (!options.to_serve) declare_cross_namespace(flags, allow_cross_namespace);
  flags.after_parsing([this](const Flags& parsed) {
    for (const Flag& flag : parsed.all()) {
      if (flag.given && (flag.group == "Selection" || flag.group == "Routing"))
        shaping_flag = flag.long_name();
    }
    return Result<>();
  });
}

Result<std::optional<driver::Build>> TableInput::build(manifest::Manifests from) const {
  const driver::BuildOptions chosen = options_of(*this, routes::is_whole(from));
  auto built = driver::build(std::move(from), chosen);
  if (!built) return fail(built);
  if (const routes::TablePlan& plan = built->plan; plan.parent != nullptr) {
    if (plan.served_by != routes::kOwnClass) {
      built->notes.push_back(fmt::format(
          "the {} is not of minke's class; its regexes and filters are read as minke reads them",
          plan.name));
    }
  } else if (std::string note = unserved_note(*built, options.selection); !note.empty()) {
    if (built->selected.empty() && !manifests.allow_empty)
      return fail("nothing is left to compile; {}", note);
    built->notes.push_back(std::move(note));
  }
  report_findings(*built);
  if (built->refused) return std::nullopt;
  if (const auto checked = check_selected(*this, {&*built, 1}); !checked) return fail(checked);
  return std::move(*built);
}

Result<std::optional<driver::Build>> TableInput::build() const {
  auto read = manifests.read(options.selection.namespaces);
  if (!read) return fail(read);
  return build(std::move(*read));
}

Result<Tables> TableInput::build_each(const std::shared_ptr<const driver::Declared>& input) const {
  auto tables = driver::build_each(input, options_of(*this, input->catalog->is_whole()));
  if (!tables) return tables;
  const auto checked = check_selected(*this, *tables);
  return checked ? std::move(tables) : fail(checked);
}

bool TableInput::is_artifact() const {
  return manifests.paths.size() == 1 && manifests.onto.empty() &&
         looks_like_artifact(manifests.paths[0]);
}

Result<Tables> TableInput::load() const {
  if (is_artifact()) return load_artifact(*this);
  auto read = manifests.read(options.selection.namespaces);
  if (!read) return fail(read);
  return build_each(driver::declare(std::move(*read), options));
}

Result<bool> TableInput::load_each(const TableUser& use, UnreadList& unread) const {
  if (!manifests.onto.empty()) return load_onto(*this, use, unread);
  if (is_artifact()) {
    const auto tables = load();
    if (!tables) return fail(tables);
    use("", *tables);
    return true;
  }
  auto environments = manifests.environments(options.selection.namespaces);
  if (!environments) return fail(environments);
  TableInput each = *this;
  bool is_sound = true, is_used = false;
  for (repository::Environment& environment : *environments) {
    manifest::Manifests read = environment.read(manifests.mode());
    unread.add(read, environment.name());
    // The last one speaks for an input with no routes at all.
    const bool is_last_chance = !is_used && &environment == &environments->back();
    if (!has_routing_objects(read) && read.findings.empty() && !is_last_chance) continue;
    each.manifests.allow_empty = manifests.allow_empty || !is_last_chance || !read.unread.empty();
    const auto tables = each.build_each(driver::declare(std::move(read), options));
    if (!tables)
      return environment.name().empty() ? fail(tables)
                                        : fail("in {}: {}", environment.name(), tables.error());
    is_used = true;
    use(environment.name(), *tables);
  }
  for (const UnreadList::Item& entry : unread.entries()) {
    if (!is_failed_render(entry)) continue;
    report_error("cannot render " + entry.message());
    is_sound = false;
  }
  return is_sound;
}

}  // namespace minke::cli
