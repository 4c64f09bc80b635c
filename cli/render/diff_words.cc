#include "cli/render/diff_words.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "cli/render/explanation_text.h"
#include "cli/render/route_words.h"
#include "cli/render/table_words.h"
#include "compiler/diag/excerpt.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

// A move from ingress-nginx changes about one class of oddly spelt paths for each Prefix.
constexpr size_t kMaxEscapedRows = 3;

// These causes make the same change on host after host. From this many on, they are told once.
constexpr size_t kLeastGroup = 4;
constexpr auto kSweepingCauses =
    std::to_array<std::string_view>({"controller-endpoints", "headers", "https-redirect",
                                     "listener", "no-route-status", "redirect-slash"});

std::string word_of(const Json& value) {
  return value.is_string() ? printable(value.get<std::string>())
         : value.is_null() ? ""
                           : value.dump();
}

std::string words_of(const Json& list) {
  std::vector<std::string> words;
  for (const Json& value : list) words.push_back(word_of(value));
  return join(words, ", ");
}

std::string source_of(const Json& route) {
  return route.at("file").is_null() ? "built in" : place_text(route);
}

std::string service_of(const Json& backend) {
  return backend.is_null() ? "no backend" : backend_name(backend);
}

// The path and the Host are worth their room only where the gateway changes them.
std::string forwarding_text(const Json& outcome, const Json& other, std::string_view url) {
  const Json& upstream = outcome.at("upstream");
  const std::string_view address = url.substr(url.find("//") + 2);
  const std::string_view host = address.substr(0, address.find('/')),
                         path = address.substr(host.size());
  const Json& others = other.at("upstream");
  const std::string sent = word_of(upstream.at("path")) +
                           (upstream.contains("query") ? "?" + word_of(upstream.at("query")) : "");
  const bool is_split = outcome.contains("shares") && !outcome.contains("canary");
  std::string text = is_split ? shares_text(outcome) : service_of(outcome.at("backend"));
  if (sent != path || (others.is_object() && word_of(others.at("path")) != path))
    text += " as " + sent;
  if (others.is_object() && others.at("host") != upstream.at("host"))
    text += " with Host " + word_of(upstream.at("host"));
  if (outcome.contains("canary")) text += ", canary " + word_of(outcome.at("canary").at("summary"));
  return text;
}

// What filters and settings do to the request on this side alone.
std::string own_effects(const Json& outcome, const Json& other) {
  const auto effects_of = [](const Json& one) {
    std::vector<std::string> effects = effects_text(one);
    const std::string headers =
        one.at("upstream").is_object() ? headers_text(one.at("upstream")) : "";
    if (!headers.empty()) effects.push_back("sent with " + headers);
    return effects;
  };
  if (outcome.at("upstream").is_object() != other.at("upstream").is_object()) return "";
  const std::vector<std::string> others = effects_of(other);
  std::string text;
  for (const std::string& effect : effects_of(outcome)) {
    if (std::ranges::count(others, effect) == 0) text += "; " + effect;
  }
  return text;
}

std::string fate_text(const Json& outcome, const Json& other, std::string_view url) {
  if (const auto stream = outcome.find("stream"); stream != outcome.end()) {
    const std::string mode = word_of(stream->at("mode"));
    return fmt::format(
        "{} by {} ({})",
        outcome.contains("shares") ? shares_text(outcome) : service_of(outcome.at("backend")),
        mode == "tcp" ? "TCP" : "TLS " + mode, source_of(*stream));
  }
  if (url.starts_with("tcp:")) return "closed";
  const Json& route = outcome.at("route");
  if (outcome.at("upstream").is_object()) {
    return forwarding_text(outcome, other, url) + own_effects(outcome, other) +
           (route.is_null() ? "" : " (" + source_of(route) + ")");
  }
  std::string text = outcome_text(outcome);
  if (!route.is_null() && text.ends_with(')'))
    text.insert(text.size() - 1, ", " + source_of(route));
  return text + own_effects(outcome, other);
}

std::string remark_on(const Json& change) {
  std::vector<std::string> parts;
  if (change.at("example").contains("headers"))
    parts.push_back("with " + headers_text(change.at("example")));
  if (change.at("methods").is_array()) parts.push_back(words_of(change.at("methods")) + " only");
  if (!change.at("except_methods").empty())
    parts.push_back("any method but " + words_of(change.at("except_methods")));
  if (change.at("schemes").size() == 1) parts.push_back(words_of(change.at("schemes")) + " only");
  if (change.at("scope") == "dotted-paths") parts.clear();  // These say only what was tried.
  const Json &before = change.at("old"), &after = change.at("new");
  if (change.at("cause") == "headers" && own_effects(before, after).empty() &&
      own_effects(after, before).empty())
    parts.emplace_back("only one side replaces a header that is already there");
  if (change.contains("accepted")) parts.emplace_back("accepted");
  for (const char* side : {"old", "new"}) {
    if (change.at(side).contains("caveat"))
      parts.push_back("undated objects decide this: " + word_of(change.at(side).at("caveat")));
  }
  parts.erase(std::ranges::unique(parts).begin(), parts.end());
  return join(parts, "; ");
}

std::string doubt_text(const Json& doubt) {
  std::vector<std::string> routes;
  for (const std::string side : {"old", "new"}) {
    const Json& route = doubt.at(side + "_route");
    if (!route.is_null())
      routes.push_back(
          fmt::format("{} {} ({})", side,
                      route.at("path").is_null() ? "default backend" : word_of(route.at("path")),
                      source_of(route)));
  }
  return (routes.empty() ? "" : join(routes, " and ") + ": ") + word_of(doubt.at("reason"));
}

std::string place_of(const Json& entry) {
  const std::string scope = entry.at("scope");
  if (scope == "unread") return "what minke did not read";
  if (scope == "tcp-port") return "TCP port " + word_of(entry.at("port"));
  if (scope == "escaped-paths")
    return "paths with %2F, %25 or %0A, which ingress-nginx reads differently";
  if (scope == "dotted-paths") return "oddly spelt paths, on any host";
  return scope == "host"          ? word_of(entry.at("host"))
         : scope == "other-hosts" ? "any other host"
                                  : "every host";
}

std::string title_of(const Json& entry) {
  return place_of(entry) + (entry.contains("table") ? " (" + word_of(entry.at("table")) + ")" : "");
}

// "a, b and 3 more"
std::string some_of(const std::set<std::string>& names) {
  constexpr size_t kMostNames = 2;
  const size_t count = std::min(names.size(), kMostNames);
  const std::vector first(names.begin(), std::next(names.begin(), static_cast<ptrdiff_t>(count)));
  return join(first, ", ") +
         (count < names.size() ? fmt::format(" and {} more", names.size() - count) : "");
}

// Equal changes on several hosts are one row. Those of access are never told for another object's.
DiffSection settings_section(std::string title, const Json& settings, bool of_access) {
  struct Alike {
    const Json* first = nullptr;
    std::set<std::string> hosts, objects;
  };
  std::map<std::string, Alike> alike;
  for (const Json& entry : settings) {
    if ((entry.at("cause") == "access") != of_access) continue;
    const Json key = {entry.at("cause"), entry.at("setting"), entry.at("old"), entry.at("new"),
                      of_access ? entry.at("object") : Json()};
    Alike& group = alike.try_emplace(json_text(key), &entry).first->second;
    if (!entry.at("host").is_null()) group.hosts.insert(word_of(entry.at("host")));
    if (!entry.at("object").is_null()) group.objects.insert(word_of(entry.at("object")));
  }
  const auto value_of = [](const Json& value) {
    constexpr size_t kMostCharacters = 100;
    const std::string text = value.is_null() ? "none" : value.get<std::string>();
    const std::string_view start = first_characters(text, kMostCharacters);
    return text.empty() ? "empty" : printable(start) + (start.size() < text.size() ? "..." : "");
  };
  DiffSection section{std::move(title)};
  for (const auto& [key, group] : alike) {
    const Json& entry = *group.first;
    std::vector<std::string> remarks = {some_of(group.objects), some_of(group.hosts),
                                        entry.contains("accepted") ? "accepted" : ""};
    std::erase(remarks, "");
    section.rows.push_back({word_of(entry.at("setting")), value_of(entry.at("old")),
                            value_of(entry.at("new")), join(remarks, "; ")});
  }
  return section;
}

// By cause, the hosts of each one that is told once.
std::map<std::string, std::set<std::string>> sweeping_causes(const Json& changes) {
  std::map<std::string, std::set<std::string>> hosts;
  for (const Json& change : changes) {
    const std::string cause = change.at("cause");
    if (change.contains("accepted") || std::ranges::count(kSweepingCauses, cause) > 0)
      hosts[cause].insert(place_of(change));
  }
  std::erase_if(hosts, [](const auto& one) { return one.second.size() < kLeastGroup; });
  return hosts;
}

// Some entries concern the unchanged hosts too.
std::string proviso_text(const Json& diff) {
  const auto has = [&](const char* list, const char* scope) {
    return std::any_of(diff.at(list).begin(), diff.at(list).end(),
                       [&](const Json& entry) { return entry.at("scope") == scope; });
  };
  std::vector<std::string> parts;
  if (has("changes", "dotted-paths")) parts.emplace_back("such oddly spelt paths");
  if (has("unproven", "all-hosts")) parts.emplace_back("what is unproven on every host");
  if (has("unproven", "unread")) parts.emplace_back("what was not read");
  return parts.empty() ? "" : ", but for " + join(parts, " and ");
}

}  // namespace

std::string DiffSection::counts() const {
  if (left_out > 0)
    return fmt::format("{} of {} changes (--format json has all)", rows.size(),
                       rows.size() + left_out);
  std::string unproven = fmt::format("{} unproven", doubts.size());
  if (rows.empty()) return unproven;
  return plural(rows.size(), "change") + (doubts.empty() ? "" : ", " + unproven);
}

DiffRow change_row(const Json& change) {
  const std::string url = word_of(change.at("example").at("url")),
                    host = word_of(change.at("host"));
  const std::string_view address = std::string_view(url).substr(url.find("//") + 2);
  // Under its host's heading, the path says it all.
  const std::string target(
      !host.empty() && address.starts_with(host + "/") ? address.substr(host.size()) : url);
  return {url.starts_with("tcp:") ? "connect"
                                  : word_of(change.at("example").at("method")) + " " + target,
          fate_text(change.at("old"), change.at("new"), url),
          fate_text(change.at("new"), change.at("old"), url), remark_on(change)};
}

std::vector<DiffSection> sections_of(const Json& diff) {
  std::vector sections = {settings_section("access control", diff.at("settings"), true)};
  std::map<std::string, size_t> places;
  const auto section_for = [&](const std::string& title) -> DiffSection& {
    const auto [place, is_new] = places.try_emplace(title, sections.size());
    if (is_new) sections.push_back({title});
    return sections[place->second];
  };
  const auto sweeping = sweeping_causes(diff.at("changes"));
  for (const Json& change : diff.at("changes")) {
    const auto group = sweeping.find(change.at("cause"));
    const bool is_grouped = group != sweeping.end();
    DiffSection& section = section_for(is_grouped ? group->first + ", on " + some_of(group->second)
                                                  : title_of(change));
    const size_t most = is_grouped                              ? 1
                        : change.at("scope") == "escaped-paths" ? kMaxEscapedRows
                                                                : SIZE_MAX;
    if (section.rows.size() == most) {
      ++section.left_out;
    } else {
      section.rows.push_back(change_row(change));
    }
  }
  sections.push_back(settings_section("settings", diff.at("settings"), false));
  for (const Json& doubt : diff.at("unproven"))
    section_for(title_of(doubt)).doubts.push_back(doubt_text(doubt));
  std::erase_if(sections,
                [](const DiffSection& one) { return one.rows.empty() && one.doubts.empty(); });
  return sections;
}

std::vector<std::string> closing_lines(const Json& diff) {
  std::map<std::string, size_t> counts;
  for (const char* list : {"changes", "settings"}) {
    for (const Json& entry : diff.at(list)) ++counts[word_of(entry.at("cause"))];
  }
  std::vector<std::string> causes, lines;
  causes.reserve(counts.size());
  for (const auto& [cause, count] : counts) causes.push_back(fmt::format("{} ({})", cause, count));
  if (causes.size() > 1) lines.push_back("causes, for --accept: " + join(causes, ", "));
  for (const Json& pair : diff.at("tables")) {
    const std::string before = assumption_text(pair.at("old")),
                      after = assumption_text(pair.at("new"));
    if (!before.empty() && before != after) lines.push_back("before, " + before);
    if (!after.empty()) lines.push_back((before != after ? "after, " : "") + after);
  }
  return lines;
}

std::string proven_text(const Json& diff) {
  const size_t hosts = diff.at("unchanged_hosts");
  if (diff.at("changes").empty() && diff.at("settings").empty() && diff.at("unproven").empty()) {
    return fmt::format("proven unchanged{}: every request to {}",
                       diff.contains("unread") ? ", in what was read" : "",
                       hosts == 0 ? "any host" : plural(hosts, "host") + ", and to any other");
  }
  if (hosts == 0 && diff.at("other_hosts_unchanged") == false) return "";
  return fmt::format("{}: proven unchanged{}",
                     hosts == 0 ? "all other hosts" : plural(hosts, "other host"),
                     proviso_text(diff));
}

}  // namespace minke::cli
