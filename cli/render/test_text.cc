// The report for people, and the same words inside JUnit's XML.
#include "cli/render/explanation_text.h"
#include "cli/render/route_words.h"
#include "cli/render/test_formats.h"
#include "cli/render/xml.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

std::string request_words(const Json& request) {
  const std::string headers = headers_text(request);
  return shown(request, "method") + " " + shown(request, "url") +
         (headers.empty() ? "" : " with " + headers);
}

std::string case_title(const Json& test) {
  return test.at("name").is_null() ? request_words(test.at("request")) : shown(test, "name");
}

std::string mismatches_text(const Json& test, std::string_view separator) {
  std::vector<std::string> lines;
  for (const Json& mismatch : test.at("mismatches")) {
    const auto value = [&](const char* key) {
      return mismatch.at(key).is_string() && shown(mismatch, key).empty() ? "\"\""
                                                                          : shown(mismatch, key);
    };
    lines.push_back(fmt::format("{}: expected {}, got {}", shown(mismatch, "key"),
                                value("expected"), value("actual")));
    if (mismatch.at("key") == "status" && value("actual") == "none")
      lines.back() += " (a status is the gateway's own answer; for this request, expect a backend)";
  }
  return join(lines, separator);
}

std::string failure_text(const Json& test, const Painter& paint) {
  std::string text = fmt::format("{} {}\n  --> {}\n  {}\n\n", paint(Style::kRed, "FAIL"),
                                 paint(Style::kBold, case_title(test)), place_text(test),
                                 mismatches_text(test, "\n  "));
  if (!test.contains("outcome")) return text + "  " + request_words(test.at("request")) + "\n\n";
  const std::string explanation = explanation_text(test.at("outcome"), Painter());
  for (const std::string_view line : split(explanation, '\n'))
    text += line.empty() ? "\n" : fmt::format("  {}\n", line);
  return text;
}

std::string uncovered_text(const Json& coverage) {
  std::vector<std::vector<std::string>> rows;
  for (const Json& route : coverage.at("uncovered")) {
    const Json& example = route.at("example");
    rows.push_back({route.at("host").is_null() ? "any host" : shown(route, "host"),
                    pattern_text(route), object_text(route), place_text(route),
                    example.is_null() ? "" : "try " + request_words(example)});
  }
  if (rows.empty()) return "";
  return fmt::format("no case covers {}:\n{}\n", plural(rows.size(), "route"),
                     join(align_columns(rows, "  "), ""));
}

std::string junit_failure(std::string_view message, std::string_view details) {
  return fmt::format("      <failure message=\"{}\">{}</failure>\n", xml_text(message),
                     xml_text(details));
}

std::string junit_case(const Json& test) {
  const std::string start =
      fmt::format(R"(    <testcase classname="{0}" name="{1}" file="{0}" line="{2}")",
                  xml_text(shown(test, "file")), xml_text(case_title(test)), shown(test, "line"));
  if (test.at("passed") == true) return start + "/>\n";
  return start + ">\n" + junit_failure(mismatches_text(test, "; "), failure_text(test, Painter())) +
         "    </testcase>\n";
}

}  // namespace

std::string test_text(const Json& report, const Painter& paint) {
  std::string text;
  for (const Json& test : report.at("cases")) {
    if (test.at("passed") == false) text += failure_text(test, paint);
  }
  const std::string counts =
      paint(report.at("failed") == 0 ? Style::kGreen : Style::kRed,
            fmt::format("{} passed, {} failed", shown(report, "passed"), shown(report, "failed")));
  if (report.contains("not_sent")) {
    text += counts;
    if (report.at("not_sent") != 0)
      text += fmt::format(", {} not sent without --unsafe-methods", shown(report, "not_sent"));
    return text + "; only status, Location and response headers were checked\n";
  }
  const Json& coverage = report.at("coverage");
  text += uncovered_text(coverage) + counts;
  text += fmt::format("; the cases cover {} of {}", shown(coverage, "covered"),
                      plural(coverage.at("routes").get<size_t>(), "route"));
  if (coverage.at("dead") != 0)
    text += fmt::format(", not counting {} that no request can reach", shown(coverage, "dead"));
  return text + "\n";
}

std::string test_junit(const Json& report) {
  std::string body;
  for (const Json& test : report.at("cases")) body += junit_case(test);
  auto tests = report.at("cases").size();
  auto failures = report.at("failed").get<size_t>();
  const bool has_coverage = report.contains("coverage");
  const std::string uncovered = has_coverage ? uncovered_text(report.at("coverage")) : "";
  if (has_coverage && report.at("coverage").at("required") == true) {
    ++tests;
    failures += uncovered.empty() ? 0 : 1;
    body += fmt::format(
        "    <testcase classname=\"minke test\" name=\"every route has a case\">\n{}    "
        "</testcase>\n",
        uncovered.empty() ? "" : junit_failure("some routes have no case", uncovered));
  } else if (!uncovered.empty()) {
    body += fmt::format("    <system-out>{}</system-out>\n", xml_text(uncovered));
  }
  return junit_document("minke test", {.tests = tests, .failures = failures}, body);
}

}  // namespace minke::cli
