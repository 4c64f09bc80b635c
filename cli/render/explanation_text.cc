#include "cli/render/explanation_text.h"

#include <algorithm>

#include "cli/render/route_words.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/table.h"

namespace minke::cli {
namespace {

std::string addresses_text(const Json& backend) {
  const size_t count = backend.value("address_count", size_t{0});
  const std::string source = shown(backend, "address_source");
  if (count == 0) return "no address";
  if (source == "endpoints") return plural(count, "ready endpoint");
  if (source == "flag") return plural(count, "address") + " from --backend";
  return source == "cluster-ip" ? "by its cluster IP"
         : source == "dns"      ? "by its cluster DNS name"
                                : "by its external name";
}

std::vector<std::string> candidate_row(const Json& candidate) {
  const std::string verdict = shown(candidate, "verdict");
  return {shown(candidate, "position"), verdict == "wins" ? "WINS" : verdict,
          pattern_text(candidate),      methods_text(candidate),
          conditions_text(candidate),   object_text(candidate),
          priority_text(candidate),     place_text(candidate)};
}

std::string set_text(std::span<const Json> candidates, const Painter& paint) {
  std::vector<std::vector<std::string>> rows;
  for (const Json& candidate : candidates) rows.push_back(candidate_row(candidate));
  const std::vector<std::string> lines = align_columns(rows, "  ");

  std::string text = "\n" +
                     paint(Style::kBold, set_heading(shown(candidates[0], "set_kind"),
                                                     shown(candidates[0], "set"))) +
                     "\n";
  if (candidates[0].contains("set_note")) text += "  (" + shown(candidates[0], "set_note") + ")\n";
  std::string reasons;
  std::string winner;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const std::string verdict = shown(candidates[i], "verdict");
    const std::string reason = shown(candidates[i], "reason");
    text += verdict == "wins"       ? paint(Style::kGreen, lines[i])
            : verdict == "no match" ? paint(Style::kDim, lines[i])
                                    : lines[i];
    if (verdict == "wins" || verdict == "unknown") winner = rows[i][0];
    if (reason.empty()) continue;
    if (verdict == "unmet condition") {
      reasons += fmt::format("{} does not match: {}\n", rows[i][0], reason);
      continue;
    }
    // When an earlier set won, every loser here has the same reason.
    if (winner.empty()) {
      reasons = reason + "\n";
    } else {
      reasons += fmt::format("{} is before {}: {}\n", winner, rows[i][0], reason);
    }
  }
  return text + reasons;
}

// What the gateway changes on the way, if anything.
std::string changes_text(const Json& explanation) {
  const std::string url = shown(explanation.at("request"), "url");
  const std::string_view address = std::string_view(url).substr(url.find("//") + 2);
  const std::string_view written = address.substr(0, address.find('?'));
  const std::string matched = shown(explanation.at("request"), "matched_path");
  std::string text;
  if (!matched.empty() && written.substr(std::min(written.find('/'), written.size())) != matched) {
    text += fmt::format("matched as {}\n", matched);
  }
  const Json& upstream = explanation.at("upstream");
  const auto all_shares_have = [&](const char* key) {
    const Json shares = explanation.value("shares", Json::array());
    return upstream.is_object() &&
           std::all_of(shares.begin(), shares.end(), [&](const Json& share) {
             return !share.contains("upstream") ||
                    share["upstream"].value(key, Json()) == upstream.value(key, Json());
           });
  };
  if (all_shares_have("host") && all_shares_have("path") &&
      shown(upstream, "host") + shown(upstream, "path") != written) {
    text +=
        fmt::format("sent as {} with Host: {}\n", shown(upstream, "path"), shown(upstream, "host"));
  }
  if (all_shares_have("headers") &&
      headers_text(upstream) != headers_text(explanation.at("request")) &&
      !headers_text(upstream).empty())
    text += "sent with " + headers_text(upstream) + "\n";
  for (const std::string& effect : effects_text(explanation)) text += effect + "\n";
  if (explanation.contains("caveat"))
    text += "undated objects decide this: " + shown(explanation, "caveat") + "\n";
  return text;
}

// Whoever gives headers asks about that request, and not about the canary's rules.
std::string canary_text(const Json& outcome) {
  const Json &canary = outcome.at("canary"), &backend = outcome.at("backend");
  if (!outcome.contains("request") || !outcome.at("request").contains("headers"))
    return fmt::format("{} (canary {})", backend_name(backend), shown(canary, "summary"));
  if (outcome.contains("shares"))
    return fmt::format("{} (by the weight of the canary {})", shares_text(outcome),
                       object_text(canary));
  const bool is_canary = backend_name(backend) == backend_name(canary.at("backend"));
  return fmt::format("{} ({}the canary {})", backend_name(backend), is_canary ? "" : "not ",
                     object_text(canary));
}

}  // namespace

std::string outcome_text(const Json& outcome) {
  const Json& backend = outcome.at("backend");
  if (const auto stream = outcome.find("stream"); stream != outcome.end()) {
    return fmt::format("{} (TLS {} by {}, {})",
                       outcome.contains("shares") ? shares_text(outcome)
                       : backend.is_null()        ? "closed"
                                                  : backend_name(backend),
                       shown(*stream, "mode"), shown(*stream, "object"), place_text(*stream));
  }
  if (outcome.contains("refused"))
    return "nginx refuses this configuration (" + shown(outcome, "reason") + ")";
  if (outcome.contains("closed")) return "closed (" + shown(outcome, "reason") + ")";
  if (outcome.contains("unknown")) return "unknown (" + shown(outcome, "reason") + ")";
  if (outcome.contains("location")) {
    return fmt::format("{} to {} ({})", shown(outcome, "status"), shown(outcome, "location"),
                       shown(outcome, "reason"));
  }
  if (outcome.contains("canary")) return canary_text(outcome);
  if (outcome.contains("shares")) return shares_text(outcome);
  if (outcome.at("status").is_null())
    return fmt::format("{} ({})", backend_name(backend), addresses_text(backend));
  return fmt::format("{} ({}{})", shown(outcome, "status"),
                     backend.is_null() ? "" : backend_name(backend) + ": ",
                     shown(outcome, "reason"));
}

std::string explanation_text(const Json& explanation, const Painter& paint) {
  const Json& request = explanation.at("request");
  std::string text = fmt::format("{} {}  ->  {}\n", shown(request, "method"), shown(request, "url"),
                                 paint(Style::kBold, outcome_text(explanation)));
  text += changes_text(explanation);
  if (const auto listener = explanation.find("listener"); listener != explanation.end())
    text += listener_text(*listener) + "\n";
  std::span<const Json> rest = explanation.at("candidates").get_ref<const Json::array_t&>();
  if (rest.empty() && !request.at("matched_path").is_null())
    text += "\nno rule names this host, and none is hostless\n";
  while (!rest.empty()) {
    size_t count = 1;
    while (count < rest.size() && rest[count].at("position") != 1) ++count;
    text += set_text(rest.first(count), paint);
    rest = rest.subspan(count);
  }
  return explanation.contains("unattached") ? text + "\n" + unattached_text(explanation) : text;
}

}  // namespace minke::cli
