#include "compiler/prove/diff.h"

#include <filesystem>
#include <set>
#include <unordered_set>

#include "cli/core/backslash.h"
#include "cli/core/terminal.h"
#include "cli/input/git_revision.h"
#include "cli/input/table_flags.h"
#include "cli/input/table_input.h"
#include "cli/render/diff_formats.h"
#include "compiler/prove/diff_json.h"
#include "runtime/artifact/artifact.h"
#include "runtime/base/json.h"

namespace minke::cli {
namespace {

struct Side : TableInput {
  // These two leave `table` empty if the input has errors, which they print.
  Result<> take(manifest::Manifests from) {
    unrendered = from.unrendered;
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
  std::vector<manifest::Unrendered> unrendered;
};

// Neither table holds a template or a patch, so a change to one could change any request.
void doubt_unrendered(const Side& before, const Side& after, prove::Diff& diff) {
  std::set<std::string> differing;
  for (const auto& [side, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    std::unordered_set<std::string_view> texts;
    for (const manifest::Unrendered& file : other->unrendered) texts.insert(file.source->text());
    for (const manifest::Unrendered& file : side->unrendered) {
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
    const auto loaded = !input_.manifests.onto.empty() ? load_onto()
                        : !base_.empty()               ? load_with_base()
                                                       : load_pair();
    if (!loaded) return fail(loaded);
    if (!old_.table || !new_.table) return kExitFound;

    prove::Diff diff = prove::diff_tables(*old_.table, *new_.table);
    doubt_unrendered(old_, new_, diff);
    const Json json = diff_json(*old_.table, *new_.table, diff);
    print(format_ == "json"       ? json_text(json)
          : format_ == "markdown" ? diff_markdown(json)
                                  : diff_text(json, Painter::for_output()));
    return diff.subjects.empty() ? kExitFine : kExitFound;
  }

 private:
  const std::vector<std::string>& namespaces() const { return input_.options.selection.namespaces; }

  static void set_profile(TableInput& side, const routes::Controller* profile, const char* flag) {
    side.options.table.controller = profile;
    side.shaping_flag = flag;
  }

  Result<> build_both(manifest::Manifests before, manifest::Manifests after) {
    const auto built = old_.take(std::move(before));
    return built ? new_.take(std::move(after)) : built;
  }

  // It is read once, since it may be a pipe, and its errors are printed once.
  Result<> load_one_for_both() {
    const auto manifests = old_.manifests.read(namespaces());
    if (!manifests) return fail(manifests);
    const auto built = old_.take(*manifests);
    if (!built || !old_.table) return built;
    if (old_.options.table.controller != new_.options.table.controller)
      return new_.take(*manifests);
    new_ = old_;
    return {};
  }

  Result<> load_pair() {
    const std::vector<std::string>& paths = input_.manifests.paths;
    if (paths.size() != 2)
      return fail("diff takes OLD and NEW, or INPUT with --base REF or --onto DUMP");
    old_.manifests.paths = {paths[0]};
    new_.manifests.paths = {paths[1]};
    if (paths[0] == paths[1] && !looks_like_artifact(paths[0])) return load_one_for_both();
    const auto loaded = old_.take_input();
    if (std::error_code absent;
        !loaded && paths[0] != "-" && !std::filesystem::exists(paths[0], absent)) {
      return fail("{}; a git revision goes after --base", loaded.error());
    }
    return loaded ? new_.take_input() : loaded;
  }

  // Calls `read` with the old side's paths set to those that the revision has.
  template <typename Read>
  Result<> in_revision(Read read) {
    if (input_.manifests.paths.empty()) return fail("--base needs the files or folders to compare");
    GitRevision revision;
    auto paths = revision.enter(base_, input_.manifests.paths);
    if (!paths) return fail(paths);
    old_.manifests.paths = std::move(*paths);
    // The globs of .minke.yaml are absolute.
    for (const std::string& glob : input_.manifests.read_options.excludes) {
      if (glob.starts_with('/'))
        old_.manifests.read_options.excludes.push_back(literal_glob(revision.root().native()) +
                                                       glob);
    }
    const Result<> done = read();
    return done ? done : fail("in {}: {}", base_, done.error());
  }

  Result<> load_with_base() {
    old_.manifests.allow_empty = true;  // The change may bring the first route.
    const auto loaded = in_revision(
        [&] { return old_.manifests.paths.empty() ? old_.take({}) : old_.take_input(); });
    if (!loaded) return loaded;
    if (!old_.table)
      return fail("the errors above are in {}: add --skip-invalid to compare all the same", base_);
    for (Origin& origin : old_.table->origins) origin.file.insert(0, base_ + ":");
    return new_.take_input();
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
    return build_both(routes::overlay(*state, std::move(*earlier)),
                      routes::overlay(*state, std::move(*own)));
  }

  TableInput input_;
  std::string base_;
  std::string format_ = "text";
  const routes::Controller *old_profile_ = nullptr, *new_profile_ = nullptr;

  Side old_, new_;
};

const Registration<DiffCommand> kDiff({
    .name = "diff",
    .summary = "List every kind of request whose fate changes",
    .examples = {"minke diff old/ new/", "minke diff --base origin/main k8s/ --format markdown",
                 "minke diff --onto cluster k8s/",
                 "minke diff k8s/ k8s/ --old-profile ingress-nginx --new-profile kubernetes"},
});

}  // namespace
}  // namespace minke::cli
