#include "compiler/cluster/dump.h"
#include "cli/core/terminal.h"
#include "cli/input/cluster_flags.h"
#include "runtime/base/file.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

class Dump : public Command {
 public:
  void declare(Flags& flags) override {
    flags.option("-o,--output", "FILE", output_, "The file to write, in place of standard output");
    flags.choice("--format", format_, {"yaml", "json"},
                 "The form of the snapshot; json is faster to read");
    declare_kubectl(flags, kubectl_);
    flags.option("-n,--namespace", "NAME", namespaces_, "Read this namespace, and not all of them");
    flags.toggle("-A,--all-namespaces", all_namespaces_,
                 "Read all namespaces, even if -n is given");
    declare_left_out(flags, no_secrets_, no_gateway_api_);
  }

  Result<int> run() override {
    if (output_ == "yaml" || output_ == "json") {
      return fail("-o names a file here: write --format {0}, or -o ./{0}", output_);
    }
    if (all_namespaces_) namespaces_.clear();
    const auto snapshot = cluster::take_snapshot(
        kubectl_,
        {.namespaces = namespaces_, .secrets = !no_secrets_, .gateway_api = !no_gateway_api_});
    if (!snapshot) return fail(snapshot);
    if (!snapshot->warning.empty()) report_warning(snapshot->warning);
    const auto text = cluster::dump_text(
        *snapshot, format_ == "json" ? cluster::DumpFormat::kJson : cluster::DumpFormat::kYaml);
    if (!text) return fail(text);
    if (output_.empty() || output_ == "-") {
      print(*text);
      return kExitFine;
    }
    if (const auto written = replace_file(output_, *text); !written) return fail(written);
    print_error(
        fmt::format("wrote {}: {}\n", printable(output_), plural(snapshot->size(), "object")));
    return kExitFine;
  }

 private:
  cluster::Kubectl kubectl_;
  std::vector<std::string> namespaces_;
  std::string output_;
  std::string format_ = "yaml";
  bool all_namespaces_ = false;
  bool no_secrets_ = false;
  bool no_gateway_api_ = false;
};

const Registration<Dump> kDump({
    .name = "dump",
    .summary = "Write a snapshot of a cluster's routing objects, without private keys",
    .examples = {"minke dump -o cluster.yaml", "minke dump --context prod -n shop --format json"},
});

}  // namespace
}  // namespace minke::cli
