#include "cli/render/environments.h"

#include <algorithm>

#include "cli/render/diff_formats.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

struct Told {
  std::vector<std::string> environments;
  std::string text;
};

bool has_environments(Reports reports) {
  return reports.size() != 1 || !reports[0].environment.empty();
}

std::vector<Told> tell_once(Reports reports, const ReportText& text_of) {
  std::vector<Told> told;
  for (const auto& [environment, report, is_quiet] : reports) {
    if (is_quiet) continue;
    std::string text = text_of(report);
    auto same = std::ranges::find(told, text, &Told::text);
    if (same == told.end()) same = told.insert(same, {{}, std::move(text)});
    same->environments.push_back(printable(environment));
  }
  return told;
}

std::string heading_of(const Told& told) {
  return fmt::format("environment{} ", told.environments.size() == 1 ? "" : "s");
}

// "proven unchanged: 2 environments (dev, prod)". A long list is left out.
std::string quiet_line(Reports reports, const UnreadList& unread,
                       const std::function<std::string(const std::string&)>& quote) {
  constexpr size_t kMostNames = 8;
  std::vector<std::string> names;
  for (const EnvironmentReport& report : reports) {
    if (report.is_quiet) names.push_back(quote(report.environment));
  }
  if (names.empty()) return "";
  return fmt::format(
      "proven unchanged{}: {}{}", unread.empty() ? "" : ", in what was read",
      plural(names.size(), names.size() < reports.size() ? "other environment" : "environment"),
      names.size() > kMostNames ? "" : " (" + join(names, ", ") + ")");
}

Json noting_unread(Json diff, const UnreadList& unread) {
  if (!unread.empty()) diff["unread"] = unread.json();
  return diff;
}

void add_to(Json& total, const Json& value, const std::string& environment) {
  if (value.is_array()) {
    if (total.is_null()) total = Json::array();
    for (Json entry : value) {
      if (entry.is_object() && !environment.empty()) entry["environment"] = environment;
      total.push_back(std::move(entry));
    }
  } else if (total.is_null()) {
    total = value;
  } else if (value.is_boolean()) {
    total = total == true && value == true;
  } else if (value.is_number()) {
    total = total.get<size_t>() + value.get<size_t>();
  }
}

}  // namespace

Json joined_json(Reports reports, const UnreadList& unread) {
  Json joined = Json::object();
  for (const EnvironmentReport& one : reports) {
    for (const auto& [key, value] : one.report.items()) add_to(joined[key], value, one.environment);
  }
  joined["unread"] = unread.json();
  if (!has_environments(reports)) return joined;
  for (const EnvironmentReport& one : reports) joined["environments"].push_back(one.environment);
  return joined;
}

std::string joined_text(Reports reports, const ReportText& text_of, const Painter& paint) {
  if (!has_environments(reports)) return text_of(reports[0].report);
  std::vector<std::string> parts;
  for (const Told& told : tell_once(reports, text_of))
    parts.push_back(paint(Style::kBlue, heading_of(told) + join(told.environments, ", ")) + "\n" +
                    told.text);
  return join(parts, "\n");
}

std::string joined_diff_text(Reports reports, const UnreadList& unread, const Painter& paint) {
  std::string text = joined_text(
      reports, [&](const Json& diff) { return diff_text(noting_unread(diff, unread), paint); },
      paint);
  const std::string quiet =
      quiet_line(reports, unread, [](const auto& name) { return printable(name); });
  if (has_environments(reports) && !quiet.empty())
    text += (text.empty() ? "" : "\n") + paint(Style::kGreen, quiet) + "\n";
  return text + unread.line();
}

std::string joined_diff_markdown(Reports reports, const UnreadList& unread) {
  constexpr size_t kMostBytes = 60'000, kLeastBytesEach = 3000;
  const auto code = [](const std::string& text) { return markdown_code(printable(text)); };
  const std::string ending = unread.empty() ? "" : "\n" + markdown_code(unread.summary()) + "\n";
  if (!has_environments(reports))
    return diff_markdown(noting_unread(reports[0].report, unread)) + ending;
  const size_t changed = std::ranges::count(reports, false, &EnvironmentReport::is_quiet);
  const size_t room = std::max(kMostBytes / std::max<size_t>(changed, 1), kLeastBytesEach);
  std::string text = changed == 0 ? "### Routing: 0 changes\n" : "";
  for (Told& told :
       tell_once(reports, [&](const Json& diff) { return diff_markdown(diff, room); })) {
    for (std::string& name : told.environments) name = markdown_code(name);
    told.text.insert(told.text.find('\n'),
                     " in " + heading_of(told) + join(told.environments, ", "));
    if (text.size() + told.text.size() > kMostBytes + kLeastBytesEach) {
      text +=
          "\n**More environments changed than fit in a comment.** `minke diff` prints them all.\n";
      break;
    }
    text += (text.empty() ? "" : "\n") + told.text;
  }
  const std::string quiet = quiet_line(reports, unread, code);
  return text + (quiet.empty() ? "" : "\n" + quiet + "\n") + ending;
}

}  // namespace minke::cli
