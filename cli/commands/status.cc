#include <algorithm>

#include "cli/core/terminal.h"
#include "cli/input/cluster_flags.h"
#include "cli/input/manifest_input.h"
#include "cli/input/table_flags.h"
#include "cli/render/finding_text.h"
#include "compiler/cluster/status.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

Json status_entry(const cluster::ObjectStatus& status, const std::vector<std::string>& addresses) {
  const manifest::Object& object = *status.object;
  Json fields = status.fields(addresses);
  if (status.stamp) fields["updatedAt"] = nullptr;  // Only sync sees a change happen.
  return {{"object", object.id()},
          {"kind", object.kind},
          {"namespace", object.name_space.empty() ? Json() : Json(object.name_space)},
          {"name", object.name.value},
          {"file", object.source->name()},
          {"line", object.span.line},
          {"served", status.problem.empty()},
          {"reason", status.problem.empty() ? Json() : Json(status.problem)},
          {"status", std::move(fields)}};
}

std::string status_table(const cluster::StatusReport& report,
                         const std::vector<std::string>& addresses) {
  std::vector<std::vector<std::string>> rows = {{"OBJECT", "STATUS", "DETAIL"}};
  for (const cluster::ObjectStatus& status : report.objects) {
    const bool served = status.problem.empty();
    const std::string state(served ? status.when_served : status.when_not);
    const std::string detail = !served                  ? status.problem
                               : !status.detail.empty() ? status.detail
                                                        : join(addresses, ", ");
    rows.push_back({printable(status.object->id()), state, printable(detail)});
  }
  return join(align_columns(rows), "");
}

class Status : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.paths, "Files, folders, or - for standard input");
    flags.choice("--format", format_, {"text", "json"}, "The form of the answer");
    declare_publish_address(flags, addresses_);
    input_.declare(flags);
    input_.declare_onto(flags);
    declare_selection(flags, options_.selection);
    declare_routing(flags, options_);
    declare_cross_namespace(flags, options_.table.allow_cross_namespace);
  }

  Result<int> run() override {
    if (const auto usable = check_servable(*options_.table.controller); !usable)
      return fail(usable);
    auto manifests = input_.read(options_.selection.namespaces);
    if (!manifests) return fail(manifests);
    const auto build = driver::build(std::move(*manifests), options_);
    if (!build) return fail(build);
    const auto report = build->refused
                            ? cluster::StatusReport{.findings = build->findings}
                            : cluster::report_status(*build, options_, {.is_written = false});
    print_error(findings_text(report.findings, Painter::for_errors()));
    for (const std::string& note : build->notes) report_note(note);
    if (build->refused) return kExitFound;
    if (report.objects.empty() && !input_.allow_empty) {
      return fail("no object that has a status is selected; if that is meant, add --allow-empty");
    }
    if (addresses_.empty() && !build->table.address.empty()) addresses_ = {build->table.address};
    show(report);
    return std::ranges::count(report.findings, Severity::kError, &Finding::severity) > 0
               ? kExitFound
               : kExitFine;
  }

 private:
  void show(const cluster::StatusReport& report) const {
    if (format_ == "text") return print(status_table(report, addresses_));
    Json objects = Json::array();
    for (const cluster::ObjectStatus& status : report.objects)
      objects.push_back(status_entry(status, addresses_));
    print(json_text({{"objects", std::move(objects)}}));
  }

  ManifestInput input_;
  // As sync builds its table.
  driver::BuildOptions options_{
      .table = {.allow_cross_namespace = false}, .to_serve = true, .skip_invalid = true};
  std::vector<std::string> addresses_;
  std::string format_ = "text";
};

const Registration<Status> kStatus({
    .name = "status",
    .summary = "Show the status that each object would get",
    .examples = {"minke status k8s/", "minke status --cluster -n shop --format json"},
});

}  // namespace
}  // namespace minke::cli
