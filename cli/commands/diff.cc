#include <algorithm>
#include <set>

#include "cli/core/terminal.h"
#include "cli/input/compared_inputs.h"
#include "cli/input/table_flags.h"
#include "cli/input/table_input.h"
#include "cli/render/environments.h"
#include "compiler/compare/compare.h"
#include "compiler/compare/lend_backends.h"
#include "compiler/compare/report.h"
#include "compiler/compare/unread.h"
#include "compiler/driver/answers.h"
#include "runtime/artifact/artifact.h"
#include "runtime/base/json.h"

namespace minke::cli {
namespace {

struct Side : TableInput {
  void take(manifest::Manifests from) {
    passed_over = {.unrendered = from.unrendered, .unread = from.unread};
    manifests.allow_empty |= !from.unread.empty();
    objects = driver::declare(std::move(from), options);
  }

  Result<> take_input() {
    if (is_artifact()) return {};
    auto read = manifests.read(options.selection.namespaces);
    if (!read) return fail(read);
    take(std::move(*read));
    return {};
  }

  Result<> build_beside(const Side& other) {
    if (other.objects != nullptr) options.other_version = other.objects->catalog.get();
    auto built = objects != nullptr ? build_each(objects) : load();
    if (!built) return fail(built);
    tables = std::move(*built);
    std::ranges::for_each(tables, report_findings);
    std::ranges::move(driver::not_understood(tables), std::back_inserter(passed_over.unread));
    return {};
  }

  std::shared_ptr<const driver::Declared> objects;  // Null for an artifact.
  manifest::Manifests passed_over;
  Tables tables;
};

class DiffCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.manifests.paths,
                    "OLD and NEW: each a file, a folder, - or an artifact. With --base or --onto, "
                    "the new files");
    flags.option("--base", "REF", base_, "Compare with the same files in this git revision");
    flags.choice("--format", format_, {"text", "json", "markdown"}, "The form of the report");
    Flag& accept = flags.option("--accept", "CAUSE", accepted_,
                                "Exit 0 although there are changes with this cause");
    accept.choices = compare::cause_names();
    declare_profile(flags, "--old-profile", old_profile_,
                    "The profile of the old side, in place of --profile");
    declare_profile(flags, "--new-profile", new_profile_,
                    "The profile of the new side, in place of --profile");
    input_.declare(flags);
    input_.manifests.declare_onto(flags);
  }

  Result<int> run() override {
    input_.options.goes_on = true;
    old_ = new_ = Side{input_};
    if (old_profile_ != nullptr) {
      set_profile(old_, old_profile_, "--old-profile");
      // That alone asks what a move to minke would change.
      new_.options.profile = driver::ProfileFrom::kFlag;
    }
    if (new_profile_ != nullptr) set_profile(new_, new_profile_, "--new-profile");
    const auto compared = compare_all();
    if (!compared) return fail(compared);
    if (!reports_.empty()) print(repository::without_stand_ins(formatted()));
    const auto passes = [](const EnvironmentReport& one) { return compare::passes(one.report); };
    return std::ranges::all_of(reports_, passes) ? kExitFine : kExitFound;
  }

 private:
  const std::vector<std::string>& namespaces() const { return input_.options.selection.namespaces; }

  static void set_profile(TableInput& side, const routes::Controller* profile, const char* flag) {
    side.options.table.controller = profile;
    side.options.profile = driver::ProfileFrom::kFlag;
    side.shaping_flag = flag;
  }

  std::string formatted() const {
    if (format_ == "json") return json_text(joined_json(reports_, unread_));
    if (format_ == "markdown") return joined_diff_markdown(reports_, unread_);
    return joined_diff_text(reports_, unread_, Painter::for_output());
  }

  // Adds the report on one environment.
  Result<> add_report(const std::string& environment, Side& before, Side& after) {
    const bool is_revision = !base_.empty() && input_.manifests.onto.empty();
    if (const auto built = before.tables.empty() ? before.build_beside(after) : Result<>(); !built)
      return is_revision ? fail("in {}: {}", base_, built.error()) : built;
    if (const auto built = after.build_beside(before); !built) return built;
    for (driver::Build& build : before.tables) {
      for (Origin& origin : build.table.origins)
        origin.file.insert(0, is_revision ? base_ + ":" : "");
    }
    Json json =
        compare::compare_inputs({before.tables, before.options}, {after.tables, after.options},
                                {accepted_.begin(), accepted_.end()});
    compare::doubt_unrendered(before.passed_over.unrendered, after.passed_over.unrendered, json);
    compare::doubt_unread(before.passed_over.unread, after.passed_over.unread, json);
    unread_.add(after.passed_over, environment);
    const bool is_quiet =
        json.at("changes").empty() && json.at("settings").empty() && json.at("unproven").empty();
    reports_.push_back({environment, std::move(json), is_quiet});
    return {};
  }

  Result<> compare_all() {
    const std::vector<std::string>& paths = input_.manifests.paths;
    const bool is_onto = !input_.manifests.onto.empty();
    if (!is_onto && base_.empty()) {
      if (paths.size() != 2)
        return fail("diff takes OLD and NEW, or INPUT with --base REF or --onto DUMP");
      old_.manifests.paths = {paths[0]};
      new_.manifests.paths = {paths[1]};
    }
    if (!is_onto && !old_.is_artifact() && !new_.is_artifact()) return compare_environments();
    const auto loaded = is_onto ? load_onto() : load_with_artifact();
    return loaded ? add_report("", old_, new_) : loaded;
  }

  Result<> compare_environments() {
    auto pairs = read_compared({old_.manifests, new_.manifests, base_,
                                old_.options.table.controller == new_.options.table.controller});
    if (!pairs) return fail(pairs);
    for (auto& [environment, old_objects, new_objects] : *pairs) {
      Side before = old_, after = new_;
      // A change may bring the first route, and most environments of a repository have none.
      before.manifests.allow_empty |= !base_.empty() || !environment.empty();
      after.manifests.allow_empty |= !environment.empty();
      before.take(std::move(old_objects));
      if (base_.empty() && compare::lend_backends(*before.objects, new_objects))
        report_note("the new side holds only routes, so the old side's Services and Secrets stay");
      after.take(std::move(new_objects));
      const auto done = add_report(environment, before, after);
      if (!done) return environment.empty() ? done : fail("in {}: {}", environment, done.error());
    }
    return {};
  }

  // Calls `read` with the old side's input as the revision has it.
  template <typename Read>
  Result<> in_revision(Read read) {
    GitRevision revision;
    auto input = enter_revision(revision, base_, input_.manifests);
    if (!input) return fail(input);
    old_.manifests = std::move(*input);
    const Result<> done = read();
    return done ? done : fail("in {}: {}", base_, done.error());
  }

  Result<> load_with_artifact() {
    const auto load_old = [&]() -> Result<> {
      if (old_.manifests.paths.empty()) old_.take({});
      const auto taken = old_.objects != nullptr ? Result<>() : old_.take_input();
      return taken ? old_.build_beside(new_) : taken;
    };
    const auto loaded = base_.empty() ? load_old() : in_revision(load_old);
    return loaded ? new_.take_input() : loaded;
  }

  Result<> load_onto() {
    old_.manifests.allow_empty = true;
    auto own = input_.manifests.read_own(namespaces());
    if (!own) return fail(own);
    const auto state = input_.manifests.read_base(*own, namespaces());
    if (!state) return fail(state);
    if (own->object_count == 0 && own->findings.empty() && !input_.manifests.allow_empty) {
      return fail("the input holds no Kubernetes object; if that is meant, add --allow-empty");
    }
    Result<manifest::Manifests> earlier;
    const auto read_earlier = [&]() -> Result<> {
      if (!old_.manifests.paths.empty()) earlier = old_.manifests.read_own(namespaces());
      return earlier ? Result<>() : fail(earlier);
    };
    if (const auto read = base_.empty() ? Result<>() : in_revision(read_earlier); !read)
      return read;
    old_.take(routes::overlay(*state, std::move(*earlier)));
    new_.take(routes::overlay(*state, std::move(*own)));
    return {};
  }

  TableInput input_;
  std::string base_;
  std::vector<std::string> accepted_;
  std::string format_ = "text";
  const routes::Controller *old_profile_ = nullptr, *new_profile_ = nullptr;

  Side old_, new_;
  std::vector<EnvironmentReport> reports_;
  UnreadList unread_;
};

const Registration<DiffCommand> kDiff({
    .name = "diff",
    .summary = "List every kind of request whose fate changes",
    .examples = {"minke diff old/ new/", "minke diff --base origin/main . --format markdown",
                 "minke diff --onto cluster k8s/", "minke diff old/ new/ --accept https-redirect",
                 "minke diff k8s/ k8s/ --old-profile ingress-nginx --new-profile kubernetes"},
});

}  // namespace
}  // namespace minke::cli
