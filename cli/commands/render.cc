#include <algorithm>

#include "cli/core/terminal.h"
#include "cli/input/manifest_input.h"
#include "cli/input/settings.h"
#include "cli/render/unread.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

class Render : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.paths, "Files, folders, or - for standard input");
    flags.toggle("--list", list_, "Print only the environments' names");
    input_.declare_files(flags);
    declare_settings(flags, unused_severities_);
  }

  Result<int> run() override {
    input_.keeps_text = true;
    auto environments = input_.environments();
    if (!environments) return fail(environments);
    UnreadList unread;
    size_t objects = 0;
    for (repository::Environment& environment : *environments) {
      const std::string name = printable(environment.name().empty() ? "." : environment.name());
      const std::string text = environment.text(input_.mode());
      const manifest::Manifests read = environment.read(input_.mode());
      objects += read.object_count;
      unread.add(read, environment.name());
      if (text.empty() && read.unread.empty()) continue;
      print(list_                        ? name + "\n"
            : environment.name().empty() ? text
                                         : fmt::format("# Environment: {}\n{}", name, text));
    }
    bool failed = false;
    for (const UnreadList::Item& entry : unread.entries()) {
      failed |= entry.unread.role == manifest::Unread::Role::kFailure &&
                !entry.unread.reason.contains("--fetch");
      report_warning(repository::without_stand_ins(
          fmt::format("not read: {}:{}: {}", entry.unread.source->name(),
                      std::max(entry.unread.span.line, 1U), entry.message())));
    }
    if (objects == 0 && unread.empty() && !input_.allow_empty)
      return fail("the input holds no Kubernetes object; if that is meant, add --allow-empty");
    return failed ? kExitFound : kExitFine;
  }

 private:
  ManifestInput input_;
  driver::Severities unused_severities_;
  bool list_ = false;
};

const Registration<Render> kRender({
    .name = "render",
    .summary = "Print a repository's objects, as the other commands see them",
    .examples = {"minke render . --list", "minke render . --env overlays/prod",
                 "minke render . --fetch --var DOMAIN=example.com"},
});

}  // namespace
}  // namespace minke::cli
