#include "cli/core/terminal.h"
#include "cli/input/table_input.h"
#include "cli/render/environments.h"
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
    std::vector<EnvironmentReport> listings;
    UnreadList unread;
    std::vector<Refusal> refusals;
    const auto list = [&](const std::string& environment, const Table& table) {
      listings.push_back(
          {environment, routes_json(table, prove::find_reachability(table), hosts_)});
      refusals.insert(refusals.end(), table.refusals.begin(), table.refusals.end());
    };
    const auto is_sound = input_.load_each(list, unread);
    if (!is_sound) return fail(is_sound);
    if (listings.size() > 1 && (format_ == "dot" || format_ == "mermaid"))
      return fail("a graph shows one environment; choose it with --env");
    if (!listings.empty()) print(repository::without_stand_ins(render(listings, unread)));
    for (const Refusal& refusal : refusals)
      report_error("nginx refuses this configuration: " + refusal.reason);
    return *is_sound && refusals.empty() ? kExitFine : kExitFound;
  }

 private:
  Result<> add_host(const std::string& written) {
    std::string scratch;
    const std::string named = repository::with_stand_ins(written);
    const std::string_view host = normalize_host(named, scratch).value_or("");
    if (host.empty()) return fail("\"{}\" is not a host, such as shop.example.com", written);
    hosts_.emplace_back(host);
    return {};
  }

  std::string render(Reports listings, const UnreadList& unread) const {
    const auto comment = [&](const char* mark) {
      return unread.empty() ? "" : mark + unread.line();
    };
    if (format_ == "json") return json_text(joined_json(listings, unread));
    if (format_ == "dot") return routes_dot(listings[0].report) + comment("// ");
    if (format_ == "mermaid") return routes_mermaid(listings[0].report) + comment("%% ");
    const Painter paint = Painter::for_output();
    const auto text_of = [&](const Json& listing) { return routes_text(listing, paint); };
    return joined_text(listings, text_of, paint) + unread.line();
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
