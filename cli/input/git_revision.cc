#include "cli/input/git_revision.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "compiler/objects/files/find_files.h"
#include "runtime/base/process.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

namespace fs = std::filesystem;

bool is_within(std::string_view path, std::string_view folder) {
  return folder == "." ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

// The names to check out, each ended by a NUL, from `git ls-tree`: "MODE TYPE OBJECT\tNAME\0".
Result<std::string> names_to_copy(std::string_view listing, const std::vector<std::string>& wanted,
                                  std::string& others) {
  std::string chosen;
  bool meets_link = false;
  for (const std::string_view entry : split(listing, '\0')) {
    if (entry.empty()) continue;
    const std::string name(entry.substr(entry.find('\t') + 1));
    const bool is_wanted = std::ranges::any_of(wanted, [&](const std::string& path) {
      return is_within(name, path) || is_within(path, name);
    });
    if (is_wanted && entry.starts_with("160000")) {
      return fail(
          "{} is a submodule, which --base cannot read: run minke inside it, or name other inputs",
          name);
    }
    meets_link |= is_wanted && entry.starts_with("120000");
    // A chart's templates are known by the Chart.yaml above them.
    (is_wanted || name.ends_with("Chart.yaml") ? chosen : others) += name + '\0';
  }
  // A link may lead anywhere in the tree.
  return meets_link ? chosen + std::exchange(others, "") : chosen;
}

bool is_another_users(const fs::path& path) {
  struct stat info{};
  return ::stat(path.c_str(), &info) == 0 && info.st_uid != ::geteuid();
}

}  // namespace

GitRevision::~GitRevision() { leave(); }

void GitRevision::leave() {
  std::error_code ignored;
  if (!home_.empty()) fs::current_path(home_, ignored);
}

Result<std::vector<std::string>> GitRevision::enter(const std::string& revision,
                                                    const std::vector<std::string>& paths) {
  std::error_code error;
  top_ = home_ = fs::current_path(error);
  // In CI, a container's user often differs from the checkout's owner. git then refuses to work,
  // since the owner's settings could name commands. rev-parse runs none, and see borrow_objects().
  const fs::path found = manifest::git_top(home_);
  const bool is_foreign =
      !found.empty() && (is_another_users(found) || is_another_users(found / ".git"));
  if (is_foreign) {
    variables_ = {"GIT_DIR=" + (found / ".git").string(), "GIT_WORK_TREE=" + found.string(),
                  "GIT_ALLOW_PROTOCOL=none"};
  }
  const auto top = git({"rev-parse", "--show-toplevel"});
  if (!top) return fail("--base needs a git repository: {}", top.error());
  top_ = first_line(*top);
  const auto commit =
      git({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!commit)
    return fail("git has no revision \"{}\"; in a shallow clone, fetch it first", revision);

  const auto wanted = paths_from_top(paths);
  if (!wanted) return fail(wanted);

  Result<> copied = scratch_.create();
  if (copied && is_foreign) copied = borrow_objects(std::string(first_line(*commit)));
  if (copied) copied = check_out(std::string(first_line(*commit)), *wanted);
  if (!copied) return fail(copied);
  const fs::path here = root() / home_.relative_path();
  fs::create_directories(root() / top_.relative_path() / ".git", error);  // It marks the top.
  fs::create_directories(here, error);
  fs::current_path(here, error);
  if (error) return fail("cannot enter the copy of {}: {}", revision, error.message());

  std::vector<std::string> present;
  for (const std::string& path : *wanted) {
    const fs::path relative = (top_ / path).lexically_normal().lexically_relative(home_);
    if (fs::exists(fs::symlink_status(relative, error))) present.push_back(relative);
  }
  return present;
}

Result<std::vector<std::string>> GitRevision::paths_from_top(
    const std::vector<std::string>& paths) const {
  std::error_code error;
  std::vector<std::string> wanted;
  for (const std::string& path : paths) {
    const fs::path full = (home_ / path).lexically_normal();
    const fs::path named = full.has_filename() ? full : full.parent_path();
    // An absolute path may reach the repository through a link.
    const fs::path inside =
        (is_within(named.native(), top_.native()) ? named : fs::weakly_canonical(named, error))
            .lexically_relative(top_);
    if (path == "-" || is_within(inside.native(), ".."))
      return fail("--base needs inputs in the repository, and {} is not", path);
    wanted.push_back(inside);
  }
  return wanted;
}

Result<> GitRevision::check_out(const std::string& tree, const std::vector<std::string>& wanted) {
  const auto listing = git({"ls-tree", "-r", "-z", tree});
  if (!listing) return fail(listing);
  const auto names = names_to_copy(*listing, wanted, left_out_);
  if (!names) return fail(names);
  const auto done =
      git({"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree", tree});
  return done ? copy(*names) : fail("git cannot copy the revision: {}", done.error());
}

Result<> GitRevision::complete() {
  return left_out_.empty() ? Result<>() : copy(std::exchange(left_out_, ""));
}

Result<> GitRevision::copy(const std::string& names) const {
  const std::string prefix = root() / top_.relative_path() / "";
  const auto done = git({"checkout-index", "-z", "--stdin", "--prefix=" + prefix}, names);
  return done ? Result<>() : fail("git cannot copy the revision: {}", done.error());
}

// From here on git works in an empty repository of our own, with only the other user's objects. So
// none of that user's filters or hooks runs.
Result<> GitRevision::borrow_objects(const std::string& commit) {
  constexpr size_t kSha1Digits = 40;
  const auto objects = git({"rev-parse", "--path-format=absolute", "--git-path", "objects"});
  if (!objects) return fail(objects);
  variables_ = {"GIT_DIR=" + (root() / ".git-own").string(), "GIT_WORK_TREE=" + root().string()};
  const auto made =
      git({"init", "--quiet", "--template=",
           commit.size() == kSha1Digits ? "--object-format=sha1" : "--object-format=sha256"});
  if (!made) return fail(made);
  variables_.push_back(fmt::format("GIT_OBJECT_DIRECTORY={}", first_line(*objects)));
  return {};
}

Result<std::string> GitRevision::git(std::vector<std::string> arguments,
                                     std::string_view input) const {
  arguments.insert(arguments.begin(), {"git", "-C", top_});
  arguments.insert(arguments.begin(), variables_.begin(), variables_.end());
  if (!root().empty())
    arguments.insert(arguments.begin(), "GIT_INDEX_FILE=" + root().string() + "/.git-index");
  if (arguments[0] != "git") arguments.insert(arguments.begin(), "env");
  auto finished = run_program(arguments, {.input = input});
  if (!finished) return fail(finished);
  if (finished->status != 0) return fail("{}", first_line(finished->errors));
  return std::move(finished->output);
}

}  // namespace minke::cli
