#include <algorithm>
#include <utility>

#include "cli/core/terminal.h"
#include "cli/input/output_folder.h"
#include "cli/input/table_input.h"
#include "cli/render/conversion_formats.h"
#include "compiler/compare/report.h"
#include "compiler/convert/convert.h"
#include "compiler/objects/names.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

Result<convert::ObjectName> parse_object_name(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2 || manifest::dns_label(parts[0]) || manifest::dns_subdomain(parts[1]))
    return fail("\"{}\" is not NAMESPACE/NAME", text);
  return convert::ObjectName{std::string(parts[0]), std::string(parts[1])};
}

class ConvertCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.manifests.paths, "Files, folders, or - for standard input");
    flags.choice("--to", api_, {"gateway-api"}, "The API to convert to");
    flags.option("-o,--output", "FOLDER", folder_,
                 "Write a file for each object there, and the report to standard output");
    flags.option("--gateway-class", "NAME", options_.class_name, "The class of the new Gateway");
    declare_name(flags, "--gateway-name", options_.gateway, "The name of the new Gateway");
    declare_name(flags, "--default-certificate", options_.default_certificate,
                 "Serve https with this Secret on the hosts that have none");
    flags.option("--accept", "CAUSE", accepted_, "Count an object as the same despite this cause")
        .choices = compare::cause_names();
    flags.choice("--format", format_, {"text", "json"}, "The form of the report");
    input_.declare(flags);
    input_.manifests.declare_onto(flags);
    for (Flag& flag : flags.all()) {
      if (flag.names == "--parent") flag.help = "Attach the routes to this Gateway, and write none";
    }
    flags.after_parsing([this](const Flags& parsed) { return check_flags(parsed); });
  }

  Result<int> run() override {
    if (input_.is_artifact()) return fail("convert needs manifests, and an artifact holds none");
    auto read = input_.manifests.read(input_.options.selection.namespaces);
    if (!read) return fail(read);
    UnreadList unread;
    unread.add(*read);
    input_.options.goes_on = true;
    const auto tables = input_.build_each(driver::declare(std::move(*read), input_.options));
    if (!tables) return fail(tables);
    std::ranges::for_each(*tables, report_findings);
    options_.accepted = {accepted_.begin(), accepted_.end()};
    if (format_ == "text") options_.depth = prove::Depth::kBrief;
    options_.folder = folder_.empty() || folder_.ends_with('/') ? folder_ : folder_ + "/";
    const auto conversion = convert::convert_tables(*tables, input_.options, options_);
    if (!conversion) return fail(conversion);
    if (const auto written = write(conversion->files); !written) return fail(written);
    (folder_.empty() ? print_error
                     : print)(repository::without_stand_ins(report(*conversion, unread)));
    const auto is_same = [](const convert::ObjectVerdict& verdict) {
      return verdict.kind == convert::ObjectVerdict::Kind::kSame;
    };
    return std::ranges::all_of(conversion->verdicts, is_same) ? kExitFine : kExitFound;
  }

 private:
  static void declare_name(Flags& flags, std::string name, std::optional<convert::ObjectName>& to,
                           std::string help) {
    const auto set = [&to](const std::string& text) -> Result<> {
      auto parsed = parse_object_name(text);
      if (!parsed) return fail(parsed);
      to = std::move(*parsed);
      return {};
    };
    flags.custom(std::move(name), "NAMESPACE/NAME", set, std::move(help));
  }

  // Here --parent names where routes go, and so selects nothing of the input.
  Result<> check_flags(const Flags& flags) {
    if (const manifest::Fault fault = manifest::dns_subdomain(options_.class_name))
      return fail("--gateway-class: the name {}", *fault);
    if (folder_ == "-") return fail("for standard output, leave out -o");
    const std::string parent = std::exchange(input_.options.selection.parent, "");
    if (parent.empty()) return {};
    for (const char* name : {"--gateway-class", "--gateway-name", "--default-certificate"}) {
      if (flags.find(name)->given)
        return fail("{} is for a new Gateway, and --parent names one that exists", name);
    }
    auto parsed = parse_object_name(parent);
    if (!parsed) return fail("--parent: {}", parsed.error());
    options_.parent = std::move(*parsed);
    return {};
  }

  Result<> write(std::span<const convert::File> files) const {
    std::vector<std::pair<std::string, std::string>> texts;
    texts.reserve(files.size());
    for (const auto& [name, text] : files)
      texts.emplace_back(name, repository::without_stand_ins(text));
    if (folder_.empty()) {
      print(texts[0].second);
      return {};
    }
    const auto stale = write_folder(folder_, texts);
    if (!stale) return fail(stale);
    for (const std::string& path : *stale)
      report_warning(path + " is from an earlier run, and no part of this proof; remove it");
    return {};
  }

  std::string report(const convert::Conversion& conversion, const UnreadList& unread) const {
    if (format_ == "text") {
      const Painter paint = folder_.empty() ? Painter::for_errors() : Painter::for_output();
      return conversion_text(conversion, paint) + unread.line();
    }
    Json json = conversion_json(conversion, options_.accepted);
    json["diff"]["unread"] = unread.json();
    return json_text(json);
  }

  TableInput input_;
  convert::Options options_{.class_name = "minke"};
  std::string api_ = "gateway-api", format_ = "text", folder_;
  std::vector<std::string> accepted_;
};

const Registration<ConvertCommand> kConvert({
    .name = "convert",
    .summary = "Write Gateway API objects that route the same, and prove it",
    .examples = {"minke convert k8s/ -o gateway/",
                 "minke convert k8s/ --gateway-class eg > gateway.yaml",
                 "minke convert k8s/ --parent infra/edge --accept odd-paths -o routes/"},
});

}  // namespace
}  // namespace minke::cli
