#include <algorithm>

#include "cli/render/routes_formats.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"
#include "runtime/model/path_groups.h"

namespace minke::cli {
namespace {

using prove::Reach;

constexpr auto kReachNames = enum_names("reachable", "dead", "unproven");

void add_reach(const Reach& reach, Json& json) {
  json["reach"] = kReachNames[static_cast<size_t>(reach.state)];
  json["dead"] = false;
  json["example"] = reach.state == Reach::State::kReachable ? request_json(reach.example) : Json();
  json["lost_to"] = Json::array();
  for (const prove::Rival& rival : reach.rivals) json["lost_to"].push_back(rival.route + 1);
}

Json set_json(const Table& table, const Set& set, const std::vector<Reach>& reach) {
  Json routes = Json::array();
  for (size_t r = 0; r < set.routes.size(); ++r) {
    Json json = {{"position", r + 1}};
    json.update(route_json(table, set.routes[r]));
    json.update(action_json(table, set.routes[r]));
    add_reach(reach[r], json);
    routes.push_back(std::move(json));
  }
  for (const std::vector<uint32_t>& numbers : group_by_written_path(set)) {
    const bool dead = std::ranges::all_of(
        numbers, [&](uint32_t n) { return reach[n].state == Reach::State::kDead; });
    for (const uint32_t number : numbers) routes[number]["dead"] = dead;
  }
  Json json = {{"host", text_or_null(set.host)},
               {"kind", name_of(set.kind)},
               {"note", text_or_null(set.note)}};
  if (table.semantics->has_listeners)
    json["listener"] = listener_json(table, table.listeners[set.listener]);
  json["routes"] = std::move(routes);
  return json;
}

Json cited(const Table& table, uint32_t origin, Place place, Json json) {
  json["object"] = table.origins[origin].id();
  json["file"] = table.origins[origin].file;
  json["line"] = place.line;
  return json;
}

void add_listeners(const Table& table, Json& json) {
  json["listeners"] = json["unattached"] = Json::array();
  for (const Listener& listener : table.listeners)
    json["listeners"].push_back(listener_json(table, listener));
  for (const Absentee& absentee : table.absentees)
    json["unattached"].push_back(absentee_json(table, absentee));
}

void add_aliases_and_refusals(const Table& table, Json& json) {
  json["regex_aliases"] = json["refusals"] = Json::array();
  for (const HostRegex& alias : table.host_regexes) {
    json["regex_aliases"].push_back(
        cited(table, alias.origin, alias.place,
              {{"regex", alias.regex}, {"host", text_or_null(alias.server)}}));
  }
  for (const Refusal& refusal : table.refusals) {
    json["refusals"].push_back(
        cited(table, refusal.origin, refusal.place, {{"reason", refusal.reason}}));
  }
}

}  // namespace

Json routes_json(const Table& table, const prove::Reachability& reach,
                 const std::vector<std::string>& hosts) {
  Json json = {
      {"profile", table.semantics->name}, {"sets", Json::array()}, {"streams", Json::array()}};
  std::vector<const Set*> sets;
  const Explainer explainer(table);
  for (const std::string& host : hosts) {
    for (uint32_t number = 0; number < table.listeners.size(); ++number) {
      // Of a port's listeners, only one takes the host.
      const Listener& listener = table.listeners[number];
      if (!table.semantics->has_listeners ||
          explainer.receive(request_to(host, !listener.takes(false), listener.port)).listener ==
              &listener)
        std::ranges::copy(explainer.chain(host, number), std::back_inserter(sets));
    }
  }
  if (hosts.empty())
    std::ranges::transform(table.sets, std::back_inserter(sets),
                           [](const Set& set) { return &set; });
  // Wider sets are tried later, so they are shown later.
  std::ranges::sort(sets, {},
                    [](const Set* set) { return std::tuple(set->listener, set->kind, set); });
  sets.erase(std::ranges::unique(sets).begin(), sets.end());

  for (const Set* set : sets)
    json["sets"].push_back(set_json(table, *set, reach[set - table.sets.data()]));
  for (const Stream& stream : table.streams) {
    if (hosts.empty() || std::ranges::count(hosts, stream.host) > 0)
      json["streams"].push_back(stream_json(table, stream));
  }
  if (table.semantics->has_listeners) add_listeners(table, json);
  if (table.semantics->has_locations) add_aliases_and_refusals(table, json);
  return json;
}

}  // namespace minke::cli
