#include "compiler/prove/diff.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "cli/core/terminal.h"
#include "cli/input/compared_inputs.h"
#include "cli/input/table_flags.h"
#include "cli/input/table_input.h"
#include "cli/render/environments.h"
#include "compiler/prove/diff_json.h"
#include "runtime/artifact/artifact.h"
#include "runtime/base/json.h"

namespace minke::cli {
namespace {

struct Side : TableInput {
  // These two leave `table` empty if the input has errors, which they print.
  Result<> take(manifest::Manifests from) {
    passed_over = {.unrendered = from.unrendered, .unread = from.unread};
    manifests.allow_empty |= !from.unread.empty();
    auto built = build(std::move(from));
    if (!built) return fail(built);
    if (*built) table = std::move((*built)->table);
    return {};
  }

  Result<> take_input() {
    if (!is_artifact()) {
      auto read = manifests.read(options.selection.namespaces);
      return read ? take(std::move(*read)) : fail(read);
    }
    auto loaded = load();
    if (!loaded) return fail(loaded);
    table = std::move(*loaded);
    return {};
  }

  std::optional<Table> table;
  manifest::Manifests passed_over;
};

// Neither table holds a template or a patch, so a change to one could change any request.
void doubt_unrendered(const Side& before, const Side& after, prove::Diff& diff) {
  std::set<std::string> differing;
  for (const auto& [side, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    std::unordered_set<std::string_view> texts;
    for (const manifest::Unrendered& file : other->passed_over.unrendered)
      texts.insert(file.source->text());
    for (const manifest::Unrendered& file : side->passed_over.unrendered) {
      if (!texts.contains(file.source->text())) differing.insert(file.source->name());
    }
  }
  prove::Subject subject{prove::Subject::Kind::kAllHosts};
  for (const std::string& name : differing)
    subject.doubts.push_back({name + " differs, and must be rendered to be compared"});
  if (!subject.is_unchanged()) diff.subjects.push_back(std::move(subject));
}

class DiffCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.manifests.paths,
                    "OLD and NEW: each a file, a folder, - or an artifact. With --base or --onto, "
                    "the new files");
    flags.option("--base", "REF", base_, "Compare with the same files in this git revision");
    flags.choice("--format", format_, {"text", "json", "markdown"}, "The form of the report");
    declare_profile(flags, "--old-profile", old_profile_,
                    "The profile of the old side, in place of --profile");
    declare_profile(flags, "--new-profile", new_profile_,
                    "The profile of the new side, in place of --profile");
    input_.declare(flags);
    input_.manifests.declare_onto(flags);
  }

  Result<int> run() override {
    old_ = new_ = Side{input_};
    if (old_profile_ != nullptr) set_profile(old_, old_profile_, "--old-profile");
    if (new_profile_ != nullptr) set_profile(new_, new_profile_, "--new-profile");
    const auto compared = compare_all();
    if (!compared) return fail(compared);
    if (!reports_.empty()) print(repository::without_stand_ins(formatted()));
    const bool is_same = std::ranges::all_of(reports_, &EnvironmentReport::is_quiet);
    return is_same && !has_errors_ ? kExitFine : kExitFound;
  }

 private:
  const std::vector<std::string>& namespaces() const { return input_.options.selection.namespaces; }

  static void set_profile(TableInput& side, const routes::Controller* profile, const char* flag) {
    side.options.table.controller = profile;
    side.shaping_flag = flag;
  }

  std::string formatted() const {
    if (format_ == "json") return json_text(joined_json(reports_, unread_));
    if (format_ == "markdown") return joined_diff_markdown(reports_, unread_);
    return joined_diff_text(reports_, unread_, Painter::for_output());
  }

  // Adds the report on one environment.
  Result<> compare(const std::string& environment, Side& before, const Side& after) {
    if (!before.table && !base_.empty() && input_.manifests.onto.empty())
      return fail("the errors above are in {}: add --skip-invalid to compare all the same", base_);
    if (!before.table || !after.table) {
      has_errors_ = true;
      return {};
    }
    if (!base_.empty() && input_.manifests.onto.empty()) {
      for (Origin& origin : before.table->origins) origin.file.insert(0, base_ + ":");
    }
    prove::Diff diff = prove::diff_tables(*before.table, *after.table);
    doubt_unrendered(before, after, diff);
    Json json = diff_json(*before.table, *after.table, diff);
    const bool has_doubts = doubt_unread(before.passed_over.unread, after.passed_over.unread, json);
    unread_.add(after.passed_over, environment);
    reports_.push_back({environment, std::move(json), diff.subjects.empty() && !has_doubts});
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
    return loaded ? compare("", old_, new_) : loaded;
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
      auto done = before.take(std::move(old_objects));
      if (!done && !base_.empty()) return fail("in {}: {}", base_, done.error());
      if (done && (before.table || base_.empty())) done = after.take(std::move(new_objects));
      if (done) done = compare(environment, before, after);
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
    const auto load_old = [&] {
      return old_.manifests.paths.empty() ? old_.take({}) : old_.take_input();
    };
    const auto loaded = base_.empty() ? load_old() : in_revision(load_old);
    return loaded ? new_.take_input() : loaded;
  }

  Result<> load_onto() {
    old_.manifests.allow_empty = true;
    auto own = input_.manifests.read_own(namespaces());
    if (!own) return fail(own);
    const auto state = input_.manifests.read_base(namespaces());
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
    const auto built = old_.take(routes::overlay(*state, std::move(*earlier)));
    return built ? new_.take(routes::overlay(*state, std::move(*own))) : built;
  }

  TableInput input_;
  std::string base_;
  std::string format_ = "text";
  const routes::Controller *old_profile_ = nullptr, *new_profile_ = nullptr;

  Side old_, new_;
  std::vector<EnvironmentReport> reports_;
  UnreadList unread_;
  bool has_errors_ = false;
};

const Registration<DiffCommand> kDiff({
    .name = "diff",
    .summary = "List every kind of request whose fate changes",
    .examples = {"minke diff old/ new/", "minke diff --base origin/main . --format markdown",
                 "minke diff --onto cluster k8s/",
                 "minke diff k8s/ k8s/ --old-profile ingress-nginx --new-profile kubernetes"},
});

}  // namespace
}  // namespace minke::cli
