#include "runtime/admin/debug_table.h"

#include <algorithm>
#include <set>

#include "runtime/artifact/decode.h"
#include "runtime/base/text.h"
#include "runtime/observe/metrics/metrics.h"

namespace minke::admin {

std::vector<BackendId> backends_of(const Table& table, const Route& route) {
  std::set<BackendId> ids;
  const auto add = [&](ActionId action) {
    const auto* forward = std::get_if<Forward>(&table.actions[action]);
    if (forward == nullptr) return;
    for (const auto& share : forward->shares) {
      if (const auto* id = std::get_if<BackendId>(&share.to)) ids.insert(*id);
    }
  };
  add(route.action);
  for (const Branch& branch : route.branches) add(branch.action);
  return {ids.begin(), ids.end()};
}

std::vector<BackendId> backends_of(const Stream& stream) {
  std::set<BackendId> ids;
  if (stream.backend) ids.insert(*stream.backend);
  for (const StreamShare& share : stream.shares) {
    if (share.backend) ids.insert(*share.backend);
  }
  return {ids.begin(), ids.end()};
}

DebugTable::DebugTable(const proxy::LoadedTable& loaded)
    : hash(loaded.artifact().hash()),
      table(decode_table(loaded.artifact())),
      explainer(table),
      backends(table.backends.size()) {
  std::vector<std::set<std::string_view>> hosts(backends.size());
  routes.reserve(table.route_count());
  const std::vector<std::string>& listeners = loaded.index.listener_labels();
  for (const Set& set : table.sets) {
    const std::string listener = listeners.empty() ? "" : listeners[set.listener];
    size_t number = loaded.artifact().sets[&set - table.sets.data()].routes.first;
    for (const Route& route : set.routes) {
      const std::string object = table.origins[route.origin].id();
      Row row{&set, &route, loaded.index.id(number++)};
      // With no space after the host, a half-typed "shop.example.com/ca" is found.
      std::string words =
          fmt::format("{}{} {} {} {} {}", set.host, route.path, name_of(route.pattern.kind),
                      join(methods_of(route.conditions), " "), object, table.where(route));
      if (!listener.empty()) words += " " + listener;
      for (const Condition& condition : route.conditions) {
        if (condition.on.source != Attribute::Source::kMethod) words += " " + describe(condition);
      }
      row.series.push_back(observe::route_series(row.id, ""));
      for (const BackendId id : backends_of(table, route)) {
        const std::string backend = table.backends[id].id();
        const uint64_t series = observe::route_series(row.id, backend);
        if (std::ranges::count(row.series, series) == 0) row.series.push_back(series);
        words += " " + backend;
        hosts[id].insert(set.host);
        ++backends[id].routes;
      }
      row.words = to_lower(words);
      routes.push_back(std::move(row));
    }
  }
  for (const Stream& stream : table.streams) {
    std::string words =
        fmt::format("{}:{} {}", stream.host, stream.port, table.origins[stream.origin].id());
    for (const BackendId id : backends_of(stream)) {
      words += " " + table.backends[id].id();
      hosts[id].insert(stream.host);
      ++backends[id].streams;
    }
    stream_words.push_back(to_lower(words));
  }
  for (size_t id = 0; id < backends.size(); ++id) {
    std::string words = table.backends[id].id();
    for (const HostPort& endpoint : table.backends[id].endpoints)
      words += " " + to_string(endpoint);
    for (const std::string_view host : hosts[id]) words.append(" ").append(host);
    backends[id].words = to_lower(words);
  }
}

}  // namespace minke::admin
