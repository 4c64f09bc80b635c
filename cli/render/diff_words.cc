#include "cli/render/diff_words.h"

#include <map>

#include "cli/render/explanation_text.h"
#include "cli/render/route_words.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

// A move from ingress-nginx changes about one class of oddly spelt paths for each Prefix.
constexpr size_t kMaxEscapedRows = 3;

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
  std::string text = service_of(outcome.at("backend"));
  if (sent != path || (others.is_object() && word_of(others.at("path")) != path))
    text += " as " + sent;
  if (others.is_object() && others.at("host") != upstream.at("host"))
    text += " with Host " + word_of(upstream.at("host"));
  if (outcome.contains("canary")) text += ", canary " + word_of(outcome.at("canary").at("summary"));
  return text;
}

std::string fate_text(const Json& outcome, const Json& other, std::string_view url) {
  if (const auto stream = outcome.find("stream"); stream != outcome.end()) {
    const std::string mode = word_of(stream->at("mode"));
    return fmt::format("{} by {} ({})", service_of(outcome.at("backend")),
                       mode == "tcp" ? "TCP" : "TLS " + mode, source_of(*stream));
  }
  if (url.starts_with("tcp:")) return "closed";
  const Json& route = outcome.at("route");
  if (outcome.at("upstream").is_object()) {
    return forwarding_text(outcome, other, url) +
           (route.is_null() ? "" : " (" + source_of(route) + ")");
  }
  std::string text = outcome_text(outcome);  // It ends with a reason in brackets.
  return route.is_null() ? text : text.insert(text.size() - 1, ", " + source_of(route));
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
  for (const char* side : {"old", "new"}) {
    if (change.at(side).contains("caveat"))
      parts.push_back("undated objects decide this: " + word_of(change.at(side).at("caveat")));
  }
  return join(parts, "; ");
}

DiffRow row_of(const Json& change) {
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

std::string title_of(const Json& entry) {
  const std::string scope = entry.at("scope");
  if (scope == "unread") return "what minke did not read";
  if (scope == "tcp-port") return "TCP port " + word_of(entry.at("port"));
  if (scope == "escaped-paths") return "paths with %2F or %25, which only ingress-nginx decodes";
  if (scope == "dotted-paths") return "paths with a . or .. segment, on any host";
  return scope == "host"          ? word_of(entry.at("host"))
         : scope == "other-hosts" ? "any other host"
                                  : "every host";
}

// The entries that concern the unchanged hosts too are the last of their lists.
std::string proviso_text(const Json& diff) {
  const auto ends_with = [&](const char* list, const char* scope) {
    return !diff.at(list).empty() && diff.at(list).back().at("scope") == scope;
  };
  std::vector<std::string> parts;
  if (ends_with("changes", "dotted-paths")) parts.emplace_back("such oddly spelt paths");
  if (ends_with("unproven", "all-hosts")) parts.emplace_back("what is unproven on every host");
  if (!diff.at("unproven").empty() && diff.at("unproven")[0].at("scope") == "unread")
    parts.emplace_back("what was not read");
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

std::vector<DiffSection> sections_of(const Json& diff) {
  std::vector<DiffSection> sections;
  std::map<std::string, size_t> places;
  const auto section_for = [&](const Json& entry) -> DiffSection& {
    const auto [place, is_new] = places.try_emplace(title_of(entry), sections.size());
    if (is_new) sections.push_back({place->first});
    return sections[place->second];
  };
  for (const Json& change : diff.at("changes")) {
    DiffSection& section = section_for(change);
    if (change.at("scope") == "escaped-paths" && section.rows.size() == kMaxEscapedRows) {
      ++section.left_out;
    } else {
      section.rows.push_back(row_of(change));
    }
  }
  for (const Json& doubt : diff.at("unproven"))
    section_for(doubt).doubts.push_back(doubt_text(doubt));
  return sections;
}

std::string proven_text(const Json& diff) {
  const size_t hosts = diff.at("unchanged_hosts");
  if (diff.at("changes").empty() && diff.at("unproven").empty()) {
    return fmt::format("proven unchanged: every request to {}",
                       hosts == 0 ? "any host" : plural(hosts, "host") + ", and to any other");
  }
  if (hosts == 0 && diff.at("other_hosts_unchanged") == false) return "";
  return fmt::format("{}: proven unchanged{}",
                     hosts == 0 ? "all other hosts" : plural(hosts, "other host"),
                     proviso_text(diff));
}

}  // namespace minke::cli
