#include <algorithm>
#include <filesystem>

#include "cli/core/terminal.h"
#include "cli/input/table_input.h"
#include "cli/monitor/ask_gateway.h"
#include "cli/render/environments.h"
#include "cli/render/explanation_text.h"
#include "cli/render/table_words.h"
#include "compiler/driver/answers.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain_json.h"
#include "runtime/model/host.h"

namespace minke::cli {
namespace {

// A host may have a ${NAME} with no value, as it has in the repository.
std::string with_host_stand_ins(const std::string& url) {
  const size_t end =
      std::min(url.find('/', url.contains("://") ? url.find("://") + 3 : 0), url.size());
  return repository::with_stand_ins(url.substr(0, end)) + url.substr(end);
}

std::string host_of(const Request& request) {
  std::string scratch;
  return std::string(normalize_host(request.authority, scratch).value_or(""));
}

bool is_routed(const Json& explanation) {
  return !explanation.at("route").is_null() || explanation.contains("stream");
}

// The answer of the closest table. Those of the tables that are as close are under "others".
Json explain_in(const std::vector<const driver::Build*>& tables, const Request& request) {
  std::vector<Explanation> explanations;
  explanations.reserve(tables.size());
  for (const driver::Build* build : tables)
    explanations.push_back(Explainer(build->table).explain(request));
  Json answer;
  for (const size_t i : driver::closest_tables(explanations)) {
    report_findings(*tables[i]);
    Json json = explanation_json(tables[i]->table, request, explanations[i]);
    json["table"] = driver::table_json(tables[i]->plan);
    (answer.is_null() ? answer : answer["others"].emplace_back()) = std::move(json);
  }
  return answer;
}

std::string answer_text(const Json& answer, const Painter& paint) {
  const auto text_of = [&](const Json& one) {
    const std::string assumed = assumption_line(one.at("table"));
    return explanation_text(one, paint) + (assumed.empty() ? "" : "\n" + assumed);
  };
  std::string text = text_of(answer);
  for (const Json& other : answer.value("others", Json::array())) {
    text += fmt::format("\n{} also routes it:\n{}",
                        printable(other.at("table").at("name").get<std::string>()), text_of(other));
  }
  return text;
}

class Explain : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("URL", url_, "The request, such as https://shop.example.com/cart").required =
        true;
    flags.arguments("INPUT", input_.manifests.paths,
                    "Files, folders, - for standard input, or one artifact");
    flags.option("-X,--method", "METHOD", method_, "The request's method");
    flags.option("-H,--header", "HEADER", headers_, "A header of the request, as 'Name: value'");
    flags.option("--sni", "NAME", server_name_, "The TLS server name, if it is not the URL's host");
    flags.choice("--format", format_, {"text", "json"}, "The form of the answer");
    flags.option("--gateway", "URL", gateway_,
                 "Ask the running gateway whose admin listener this is");
    const size_t first_input_flag = flags.all().size();
    input_.declare(flags);
    input_.manifests.declare_onto(flags);
    flags.after_parsing([this, first_input_flag,
                         count = flags.all().size() - first_input_flag](const Flags& parsed) {
      return check_one_source(std::span(parsed.all()).subspan(first_input_flag, count));
    });
  }

  Result<int> run() override {
    auto request = request_for(with_host_stand_ins(url_), method_);
    if (!request) return fail(request);
    if (!server_name_.empty() && !request->https) return fail("--sni needs an https URL");
    request->server_name = server_name_;
    for (const std::string& header : headers_) {
      if (const auto added = request->add_header(header); !added) return fail(added);
    }
    if (std::ranges::any_of(method_, is_lower))
      report_warning("letter case counts in a method, and the usual ones are in capitals");
    if (!gateway_.empty()) return explain_by_gateway(*request);
    std::vector<EnvironmentReport> answers;
    UnreadList unread;
    bool is_sound = true;
    const auto answer = [&](const std::string& environment, const Tables& tables) {
      std::vector<const driver::Build*> built;
      const bool has_any = std::ranges::count(tables, false, &driver::Build::refused) > 0;
      for (const driver::Build& build : tables) {
        if (!build.refused) {
          built.push_back(&build);
        } else if (!has_any || build.plan.controller->is_own() ||
                   driver::names_host(build, host_of(*request))) {
          report_findings(build);
          is_sound = false;
          return;
        }
      }
      answers.push_back({environment, explain_in(built, *request)});
    };
    const auto loaded = input_.load_each(answer, unread);
    if (std::error_code absent; !loaded && std::filesystem::exists(url_, absent))
      return fail("{}; {} was taken for the URL, which comes first", loaded.error(), url_);
    if (!loaded) return fail(loaded);
    if (answers.empty()) return kExitFound;
    const auto shown = show_routed(std::move(answers), unread);
    return shown && !(is_sound && *loaded) ? kExitFound : shown;
  }

 private:
  Result<> check_one_source(std::span<const Flag> input_flags) const {
    if (gateway_.empty()) return {};
    if (!input_.manifests.paths.empty()) return fail("give an INPUT or --gateway, not both");
    for (const Flag& flag : input_flags) {
      if (flag.given)
        return fail("{} cannot go with --gateway, whose table is already compiled",
                    flag.long_name());
    }
    return {};
  }

  Result<int> explain_by_gateway(const Request& request) const {
    const auto admin = fetch::parse_url(gateway_);
    if (!admin) return fail("--gateway: {}", admin.error());
    const auto explanation = ask_gateway(*admin, request);
    if (!explanation) return fail(explanation);
    try {
      // Rendering reads every part, so it is also the check of what is passed on as JSON.
      explanation_text(*explanation, Painter());
      return show(*explanation);
    } catch (const std::exception&) {
      return fail("the answer from {} is not an explanation that this version can read",
                  admin->shown());
    }
  }

  // Of several environments, only those that have a route for the request are of interest.
  Result<int> show_routed(std::vector<EnvironmentReport> answers, const UnreadList& unread) const {
    const auto is_unrouted = [](const EnvironmentReport& one) { return !is_routed(one.report); };
    const bool routed = !std::ranges::all_of(answers, is_unrouted);
    if (routed) std::erase_if(answers, is_unrouted);
    if (format_ == "json") {
      if (routed && answers.size() > 1)
        return fail("several environments route this request; choose one with --env, such as {}",
                    answers[0].environment);
      if (!answers[0].environment.empty())
        answers[0].report["environment"] = answers[0].environment;
      if (!unread.empty()) answers[0].report["unread"] = unread.json();
    }
    const Painter paint = Painter::for_output();
    const auto text_of = [&](const Json& answer) { return answer_text(answer, paint); };
    print(repository::without_stand_ins(format_ == "json" ? json_text(answers[0].report)
                                                          : joined_text(answers, text_of, paint) +
                                                                unread.line()));
    return routed ? kExitFine : kExitFound;
  }

  int show(const Json& explanation) const {
    print(format_ == "json" ? json_text(explanation)
                            : explanation_text(explanation, Painter::for_output()));
    return is_routed(explanation) ? kExitFine : kExitFound;
  }

  TableInput input_;
  std::string url_;
  std::string method_ = "GET";
  std::vector<std::string> headers_;
  std::string server_name_;
  std::string format_ = "text";
  std::string gateway_;
};

const Registration<Explain> kExplain({
    .name = "explain",
    .summary = "Say where one request goes, and why",
    .examples = {"minke explain https://shop.example.com/api/orders k8s/",
                 "minke explain -X POST http://shop.example.com/cart routes.minke --format json",
                 "minke explain https://shop.example.com/cart --gateway http://localhost:9901",
                 "kubectl get ingress,svc -A -o yaml | minke explain shop.example.com/login"},
});

}  // namespace
}  // namespace minke::cli
