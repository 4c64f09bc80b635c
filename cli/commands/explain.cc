#include "cli/core/terminal.h"
#include "cli/input/table_input.h"
#include "cli/render/explanation_text.h"
#include "runtime/base/json.h"
#include "runtime/match/explain_json.h"

namespace minke::cli {
namespace {

class Explain : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("URL", url_, "The request, such as https://shop.example.com/cart").required = true;
    flags.arguments("INPUT", input_.manifests.paths, "Files, folders, - for standard input, or one artifact");
    flags.option("-X,--method", "METHOD", method_, "The request's method");
    flags.choice("--format", format_, {"text", "json"}, "The form of the answer");
    input_.declare(flags);
    input_.manifests.declare_onto(flags);
  }

  Result<int> run() override {
    const auto request = request_for(url_, method_);
    if (!request) return fail(request);
    const auto table = input_.load();
    if (!table) return fail(table);
    if (!*table) return kExitFound;
    return show(explanation_json(**table, *request, Explainer(**table).explain(*request)));
  }

 private:
  int show(const Json& explanation) const {
    print(format_ == "json" ? json_text(explanation) : explanation_text(explanation, Painter::for_output()));
    return explanation.at("route").is_null() && !explanation.contains("stream") ? kExitFound : kExitFine;
  }

  TableInput input_;
  std::string url_;
  std::string method_ = "GET";
  std::string format_ = "text";
};

const Registration<Explain> kExplain({
    .name = "explain",
    .summary = "Say where one request goes, and why",
    .examples = {"minke explain https://shop.example.com/api/orders k8s/",
                 "minke explain -X POST http://shop.example.com/cart routes.minke --format json",
                 "kubectl get ingress,svc -A -o yaml | minke explain shop.example.com/login"},
});

}  // namespace
}  // namespace minke::cli
