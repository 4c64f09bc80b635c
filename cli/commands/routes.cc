#include "cli/core/terminal.h"
#include "cli/input/table_input.h"
#include "cli/render/environments.h"
#include "cli/render/routes_formats.h"
#include "cli/render/table_words.h"
#include "compiler/driver/answers.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::cli {
namespace {

// One listing from those of several tables, whose entries then name their table.
Json joined_listing(const Json& listings) {
  Json joined = Json::object();
  for (const Json& listing : listings) {
    for (const auto& [key, value] : listing.items()) {
      if (!value.is_array()) {
        if (!joined.contains(key)) joined[key] = value;
        continue;
      }
      Json& list = joined[key];
      if (list.is_null()) list = Json::array();
      for (const Json& entry : value) {
        list.push_back(entry);
        if (listings.size() > 1 && key != "tables")
          list.back()["table"] = listing.at("tables")[0].at("name");
      }
    }
  }
  return joined;
}

std::string listings_text(const Json& listings, const Painter& paint) {
  std::vector<std::string> parts;
  for (const Json& listing : listings) {
    const Json& table = listing.at("tables")[0];
    const std::string assumed = assumption_text(table), text = routes_text(listing, paint);
    const std::string heading =
        assumed.empty() ? printable(table.at("name").get<std::string>()) : assumed;
    parts.push_back(listings.size() > 1 ? paint(Style::kBlue, heading) + "\n" + text
                                        : text + assumption_line(table));
  }
  return join(parts, "\n");
}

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
    const auto list = [&](const std::string& environment, const Tables& tables) {
      Json each = list_each(tables);
      if (!each.empty()) listings.push_back({environment, std::move(each)});
    };
    const auto loaded = input_.load_each(list, unread);
    if (!loaded) return fail(loaded);
    if (listings.size() > 1 && (format_ == "dot" || format_ == "mermaid"))
      return fail("a graph shows one environment; choose it with --env");
    if (!listings.empty()) print(repository::without_stand_ins(render(listings, unread)));
    for (const Refusal& refusal : refusals_)
      report_error("nginx refuses this configuration: " + refusal.reason);
    return *loaded && is_sound_ && refusals_.empty() ? kExitFine : kExitFound;
  }

 private:
  Json list_each(const Tables& tables) {
    std::vector<Json> listings;
    for (const driver::Build& build : tables) {
      report_findings(build);
      is_sound_ &= !build.refused;
      if (build.refused) continue;
      const Table& table = build.table;
      listings.push_back(routes_json(table, prove::find_reachability(table), hosts_));
      listings.back()["tables"].push_back(driver::table_json(build.plan));
      refusals_.insert(refusals_.end(), table.refusals.begin(), table.refusals.end());
    }
    const auto is_bare = [](const Json& one) {
      return one.at("sets").empty() && one.at("streams").empty();
    };
    if (!hosts_.empty() && !std::ranges::all_of(listings, is_bare))
      std::erase_if(listings, is_bare);
    return listings;
  }

  Result<> add_host(const std::string& written) {
    std::string scratch;
    const std::string named = repository::with_stand_ins(written);
    const std::string_view host = normalize_host(named, scratch).value_or("");
    if (host.empty()) return fail("\"{}\" is not a host, such as shop.example.com", written);
    hosts_.emplace_back(host);
    return {};
  }

  std::string render(std::vector<EnvironmentReport>& listings, const UnreadList& unread) const {
    const auto comment = [&](const char* mark) {
      return unread.empty() ? "" : mark + unread.line();
    };
    if (format_ == "text") {
      const Painter paint = Painter::for_output();
      const auto text_of = [&](const Json& each) { return listings_text(each, paint); };
      return joined_text(listings, text_of, paint) + unread.line();
    }
    for (EnvironmentReport& one : listings) one.report = joined_listing(one.report);
    if (format_ == "dot") return routes_dot(listings[0].report) + comment("// ");
    if (format_ == "mermaid") return routes_mermaid(listings[0].report) + comment("%% ");
    return json_text(joined_json(listings, unread));
  }

  TableInput input_;
  std::string format_ = "text";
  std::vector<std::string> hosts_;
  std::vector<Refusal> refusals_;
  bool is_sound_ = true;
};

const Registration<Routes> kRoutes({
    .name = "routes",
    .summary = "Show the ordered table, with its dead routes marked",
    .examples = {"minke routes k8s/", "minke routes routes.minke --host shop.example.com",
                 "minke routes k8s/ --format dot | dot -Tsvg > routes.svg"},
});

}  // namespace
}  // namespace minke::cli
