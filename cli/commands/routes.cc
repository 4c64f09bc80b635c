#include "cli/core/terminal.h"
#include "cli/input/table_input.h"
#include "cli/render/routes_formats.h"
#include "runtime/base/json.h"
#include "runtime/model/host.h"

namespace minke::cli {
namespace {

class Routes : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.manifests.paths,
                    "Files, folders, - for standard input, or one artifact");
    flags.choice("--format", format_, {"text", "json", "dot", "mermaid"}, "The form of the table");
    flags
        .custom(
            "--host", "HOST", [this](const std::string& host) { return add_host(host); },
            "Show only what is tried for requests to this host")
        .repeatable = true;
    input_.declare(flags);
    input_.manifests.declare_onto(flags);
  }

  Result<int> run() override {
    const auto loaded = input_.load();
    if (!loaded) return fail(loaded);
    if (!*loaded) return kExitFound;
    const Table& table = **loaded;
    print(render(routes_json(table, prove::find_reachability(table), hosts_)));
    for (const Refusal& refusal : table.refusals)
      report_error("nginx refuses this configuration: " + refusal.reason);
    return table.refusals.empty() ? kExitFine : kExitFound;
  }

 private:
  Result<> add_host(const std::string& written) {
    std::string scratch;
    const std::string_view host = normalize_host(written, scratch).value_or("");
    if (host.empty()) return fail("\"{}\" is not a host, such as shop.example.com", written);
    hosts_.emplace_back(host);
    return {};
  }

  std::string render(const Json& listing) const {
    if (format_ == "json") return json_text(listing);
    if (format_ == "dot") return routes_dot(listing);
    if (format_ == "mermaid") return routes_mermaid(listing);
    return routes_text(listing, Painter::for_output());
  }

  TableInput input_;
  std::string format_ = "text";
  std::vector<std::string> hosts_;
};

const Registration<Routes> kRoutes({
    .name = "routes",
    .summary = "Show the ordered table, with its dead routes marked",
    .examples = {"minke routes k8s/", "minke routes routes.minke --host shop.example.com",
                 "minke routes k8s/ --format dot | dot -Tsvg > routes.svg"},
});

}  // namespace
}  // namespace minke::cli
