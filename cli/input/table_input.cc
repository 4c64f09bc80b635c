#include "cli/input/table_input.h"

#include <set>

#include "cli/core/terminal.h"
#include "cli/input/cluster_flags.h"
#include "cli/input/table_flags.h"
#include "cli/render/finding_text.h"
#include "runtime/artifact/artifact.h"
#include "runtime/artifact/decode.h"

namespace minke::cli {
namespace {

// diff builds twice, often from the same objects. Like standard error, the memory is the process's.
void print_news(const driver::Build& build) {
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

}  // namespace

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
  // sync follows such a reference only if it is told to, and so do answers about a cluster.
  driver::BuildOptions chosen = options;
  chosen.table.allow_cross_namespace =
      allow_cross_namespace || options.to_serve || !routes::is_whole(from);
  auto built = driver::build(std::move(from), chosen);
  if (!built) return fail(built);
  print_news(*built);
  if (built->refused) return std::nullopt;
  if (built->selected.empty() && !manifests.allow_empty) {
    return fail("{}; if that is meant, add --allow-empty",
                built->input->declarations.empty()
                    ? "the input holds no Ingress, KongRoute or IngressPoint"
                    : "the selection leaves no Ingress, KongRoute or IngressPoint");
  }
  return std::move(*built);
}

Result<std::optional<driver::Build>> TableInput::build() const {
  auto read = manifests.read(options.selection.namespaces);
  if (!read) return fail(read);
  return build(std::move(*read));
}

bool TableInput::is_artifact() const {
  return manifests.paths.size() == 1 && manifests.onto.empty() &&
         looks_like_artifact(manifests.paths[0]);
}

Result<std::optional<Table>> TableInput::load() const {
  if (is_artifact()) {
    const auto artifact = Artifact::load(manifests.paths[0]);
    if (!artifact) return fail(artifact);
    if (!shaping_flag.empty())
      report_warning(shaping_flag + " has no effect on an artifact, which is already compiled");
    return decode_table(**artifact);
  }
  auto built = build();
  if (!built) return fail(built);
  if (!*built) return std::nullopt;
  return std::move((*built)->table);
}

Result<bool> TableInput::load_each(const TableUser& use, UnreadList& unread) const {
  if (is_artifact() || !manifests.onto.empty()) {
    const auto table = load();
    if (!table) return fail(table);
    if (*table) use("", **table);
    return table->has_value();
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
    const auto built = each.build(std::move(read));
    if (!built)
      return environment.name().empty() ? fail(built)
                                        : fail("in {}: {}", environment.name(), built.error());
    is_used = true;
    is_sound &= built->has_value();
    if (*built) use(environment.name(), (*built)->table);
  }
  for (const UnreadList::Entry& entry : unread.entries()) {
    if (entry.unread.role != manifest::Unread::Role::kFailure || entry.unread.detail.empty())
      continue;
    report_error("cannot render " + entry.message());
    is_sound = false;
  }
  return is_sound;
}

}  // namespace minke::cli
