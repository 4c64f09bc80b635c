#include "cli/render/route_words.h"
#include "cli/render/routes_formats.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/table.h"

namespace minke::cli {
namespace {

std::string reach_remark(const Json& route) {
  if (route.at("reach") == "unproven") return "unproven";
  if (route.at("reach") != "dead") return "";
  std::vector<std::string> rivals;
  for (const Json& position : route.at("lost_to")) rivals.push_back(position.dump());
  const std::string why = rivals.empty() ? "no request can match it"
                                         : fmt::format("{} {} its requests", join(rivals, ", "),
                                                       rivals.size() == 1 ? "takes" : "take");
  return route.at("dead") == true ? "DEAD: " + why : why;
}

std::string route_remarks(const Json& route) {
  std::vector<std::string> remarks;
  const auto add = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) remarks.push_back(std::string(label) + value);
  };
  add("", reach_remark(route));
  add("", shown(route, "reason"));
  add("", route.at("https_only") == true ? "https only" : "");
  add("", route.at("strip_path") == true ? "strips the path" : "");
  add("under ", route.at("path_prefix") == "/" ? "" : shown(route, "path_prefix"));
  add("rewrites to ", shown(route, "rewrite_target"));
  add("Host: ", shown(route, "upstream_host"));
  for (const std::string& effect : effects_text(route)) add("", effect);
  add("canary ", route.contains("canary") ? shown(route.at("canary"), "summary") : "");
  add("unknown: ", shown(route, "unknown"));
  add("undated objects decide this: ", shown(route, "caveat"));
  return join(remarks, "; ");
}

std::string listed_set_text(const Json& set, const Painter& paint) {
  const Json& routes = set.at("routes");
  std::vector<std::vector<std::string>> rows;
  for (const Json& route : routes) {
    rows.push_back({shown(route, "position"), pattern_text(route), methods_text(route),
                    conditions_text(route), "->", destination_text(route), object_text(route),
                    priority_text(route), place_text(route), route_remarks(route)});
  }
  std::string text =
      paint(Style::kBold, set_heading(shown(set, "kind"), shown(set, "host"))) + "\n";
  if (!set.at("note").is_null()) text += "  (" + shown(set, "note") + ")\n";
  const std::vector<std::string> lines = align_columns(rows, "  ");
  for (size_t i = 0; i < lines.size(); ++i)
    text += routes[i].at("dead") == true ? paint(Style::kRed, lines[i]) : lines[i];
  return text + "\n";
}

std::string listener_section(const Json& listing, const Json& listener, const Painter& paint) {
  std::string text = paint(Style::kBold, listener_text(listener)) + "\n";
  if (listener.contains("client_certificate"))
    text += "client certificate: " + shown(listener, "client_certificate") + "\n";
  text += "\n";
  for (const Json& set : listing.at("sets")) {
    if (set.contains("listener") && set.at("listener") == listener)
      text += listed_set_text(set, paint);
  }
  return text;
}

template <typename Row>
std::string section_text(std::string_view heading, const Json& items, const Painter& paint,
                         Row row_of) {
  if (items.empty()) return "";
  std::vector<std::vector<std::string>> rows;
  for (const Json& item : items) {
    rows.push_back(row_of(item));
    rows.back().insert(rows.back().end(), {object_text(item), place_text(item)});
  }
  return paint(Style::kBold, heading) + "\n" + join(align_columns(rows, "  "), "") + "\n";
}

std::string totals_text(const Json& listing) {
  size_t routes = 0;
  size_t dead = 0;
  size_t unproven = 0;
  for (const Json& set : listing.at("sets")) {
    for (const Json& route : set.at("routes")) {
      ++routes;
      dead += route.at("dead") == true ? 1 : 0;
      unproven += route.at("reach") == "unproven" ? 1 : 0;
    }
  }
  std::string text =
      fmt::format("{} in {}", plural(routes, "route"), plural(listing.at("sets").size(), "set"));
  if (dead > 0) text += fmt::format(", {} dead", dead);
  if (unproven > 0) text += fmt::format(", {} unproven", unproven);
  if (!listing.at("streams").empty()) text += "; " + plural(listing.at("streams").size(), "stream");
  return text + fmt::format(" (profile {})\n", shown(listing, "profile"));
}

}  // namespace

std::string destination_text(const Json& route) {
  if (route.contains("redirect")) return shown(route, "status") + " to " + shown(route, "redirect");
  if (route.contains("shares") && !route.contains("canary")) return shares_text(route);
  if (!shown(route, "status").empty()) return shown(route, "status");
  const Json& backend = route.at("backend");
  if (backend.is_null()) return route.contains("unknown") ? "unknown" : "closed";
  return backend_name(backend) + (backend.at("address_count") == 0 ? " (no address)" : "");
}

std::string stream_heading(const Json& stream) {
  if (stream.at("mode") == "tcp") return "TCP port " + shown(stream, "port");
  return "TLS " + shown(stream, "mode") + " " + shown(stream, "host");
}

std::string routes_text(const Json& listing, const Painter& paint) {
  using Row = std::vector<std::string>;
  std::string text;
  for (const Json& listener : listing.value("listeners", Json::array()))
    text += listener_section(listing, listener, paint);
  for (const Json& set : listing.at("sets")) {
    if (!set.contains("listener")) text += listed_set_text(set, paint);
  }
  if (const std::string unattached = unattached_text(listing); !unattached.empty())
    text += unattached + "\n";
  text += section_text("streams", listing.at("streams"), paint, [](const Json& stream) {
    return Row{stream_heading(stream), "->", destination_text(stream)};
  });
  text += section_text(
      "regex aliases", listing.value("regex_aliases", Json::array()), paint, [](const Json& alias) {
        return Row{"~" + shown(alias, "regex"), "->",
                   set_heading(alias.at("host").is_null() ? "any" : "", shown(alias, "host"))};
      });
  return text + totals_text(listing);
}

}  // namespace minke::cli
