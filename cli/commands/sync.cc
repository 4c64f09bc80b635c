#include "compiler/cluster/sync.h"

#include <sys/resource.h>

#include <csignal>
#include <cstdlib>

#include "cli/input/cluster_flags.h"
#include "cli/input/code_flags.h"
#include "cli/input/output_path.h"
#include "cli/input/table_flags.h"
#include "runtime/base/log.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

// Call it before any thread starts, so that only sigwait takes these signals.
sigset_t block_stop_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaddset(&signals, signal);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Each watch holds a descriptor, and there may be one for each kind in each namespace.
void raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

class SyncCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.option("-o,--output", "FILE", options_.publish.path, "The artifact to keep current")
        .required = true;
    flags.option("--tls-dir", "DIR", options_.tls_folder,
                 "Where to keep the Secrets that the table names, for serve --tls-dir");
    declare_kubectl(flags, options_.kubectl);
    flags.group("Writing back");
    declare_publish_address(flags, options_.address.addresses);
    flags.custom(
        "--publish-service", "NAMESPACE/NAME",
        [this](const std::string& text) { return set_service(text); },
        "The gateway's Service, whose address goes into objects' status");
    flags.toggle("--no-write-back", no_write_back_, "Write no status and no events");
    declare_selection(flags, options_.build.selection);
    declare_routing(flags, options_.build);
    declare_cross_namespace(flags, options_.build.table.allow_cross_namespace);
    code_.declare(flags);
  }

  Result<int> run() override {
    Result<> usable = check_servable(*options_.build.table.controller);
    if (usable) usable = check_artifact_output(options_.publish.path);
    if (!usable) return fail(usable);
    options_.publish.cache_folder = code_.cache_folder();
    options_.write_back = !no_write_back_;

    raise_descriptor_limit();
    // kubectl only passes bytes on, so frequent collections cost it little and keep it small.
    ::setenv("GOGC", "25", /*replace=*/0);
    const sigset_t signals = block_stop_signals();
    if (const auto reason = code_.fall_back_to_tables()) log::warning("{}", *reason);
    options_.publish.targets = code_.targets();
    const auto sync = cluster::Sync::start(std::move(options_));
    if (!sync) return fail(sync);
    int signal = 0;
    ::sigwait(&signals, &signal);
    log::info("stopping; the artifact stays");
    // Every file is replaced in one step, and kubectl ends with this process.
    if ((*sync)->is_compiling()) std::_Exit(kExitFine);
    return kExitFine;
  }

 private:
  Result<> set_service(const std::string& text) {
    const auto parts = split(text, '/');
    if (parts.size() != 2 || parts[0].empty() || parts[1].empty())
      return fail("\"{}\" is not NAMESPACE/NAME", text);
    options_.address.service = {cluster::find_resource("v1", "Service"), std::string(parts[0]),
                                std::string(parts[1])};
    return {};
  }

  cluster::SyncOptions options_{
      .build = {.table = {.allow_cross_namespace = false},
                .without_own_class = routes::WithoutOwnClass::kSelectNothing,
                .to_serve = true,
                .skip_invalid = true}};
  CodeFlags code_;
  bool no_write_back_ = false;
};

const Registration<SyncCommand> kSync({
    .name = "sync",
    .summary = "Follow a cluster, and keep an artifact current",
    .examples = {"minke sync -o routes.minke",
                 "minke sync -o /run/minke/routes.minke --tls-dir /run/minke/tls --publish-service "
                 "minke/minke",
                 "minke sync -o routes.minke --tls-dir tls --parent infra/edge"},
});

}  // namespace
}  // namespace minke::cli
