#include "runtime/artifact/decode.h"

#include <map>
#include "runtime/artifact/details.h"
#include "runtime/artifact/route_action.h"
#include "runtime/base/text.h"

namespace minke {
namespace {

using format::unless_absent;

constexpr ActionId kUpgradeRequired = 0;

struct Decoder {
  const Sections& from;
  Table& table;
  std::map<std::pair<uint32_t, uint32_t>, ActionId> forwards;  // By backend and policy.

  std::string text(format::Str string) const { return std::string(from.text(string)); }

  template <typename Record>
  auto all(std::span<const Record> records) {
    std::vector<decltype(one(records[0]))> decoded;
    decoded.reserve(records.size());
    for (const Record& record : records) decoded.push_back(one(record));
    return decoded;
  }

  Origin one(const format::Origin& origin) const {
    return {text(origin.kind),
            text(origin.name_space),
            text(origin.name),
            text(origin.file),
            origin.line,
            origin.has_priority != 0 ? std::optional(origin.priority) : std::nullopt};
  }

  HostPort one(const format::Endpoint& endpoint) const {
    return {text(endpoint.host), endpoint.port};
  }

  Backend one(const format::Backend& backend) {
    return {text(backend.name_space), text(backend.name),
            text(backend.port),       backend.protocol,
            backend.source,           all(slice(from.endpoints, backend.endpoints))};
  }

  ActionId action_of(const format::Route& route) {
    if (from.details) return detail_of(from, route).action;
    if (route.status != 0) return table.add(decode_action(from, route));
    const auto [entry, is_new] = forwards.try_emplace({route.backend, route.policy});
    if (is_new) entry->second = table.add(decode_action(from, route));
    return entry->second;
  }

  Route one(const format::Route& record) {
    Route route{.pattern = {record.kind, text(record.pattern)},
                .action = action_of(record),
                .origin = record.origin,
                .path = text(record.path),
                .field = text(record.field),
                .place = {record.line, record.column, record.length},
                .after = static_cast<uint8_t>(record.after)};
    if (from.details) {
      route.conditions = detail_of(from, record).conditions;
      route.caveat = detail_of(from, record).caveat;
      return route;
    }
    if (const std::string_view joined = from.text(record.methods); !joined.empty()) {
      const std::vector<std::string_view> methods = split(joined, ',');
      route.conditions = {method_is({methods.begin(), methods.end()})};
    }
    if (record.status == 0 && from.policies[record.policy].https_only != 0)
      route.branches = {for_plain_http(kUpgradeRequired)};
    return route;
  }

  Set one(const format::Set& set) {
    return {set.kind, text(set.host), all(slice(from.routes, set.routes))};
  }

  Certificate one(const format::Certificate& certificate) const {
    return {text(certificate.host), text(certificate.name_space), text(certificate.secret),
            certificate.origin};
  }

  Stream one(const format::Stream& stream) const {
    return {.mode = stream.mode,
            .host = text(stream.host),
            .port = stream.port,
            .secret = text(stream.secret),
            .backend = unless_absent(stream.backend),
            .origin = stream.origin,
            .place = {stream.line, stream.column, stream.length}};
  }
};

void add_details(const Details& details, Table& table) {
  table.listeners = details.listeners;
  table.authorities = details.authorities;
  table.absentees = details.absentees;
  table.certificates = details.certificates;
  table.streams = details.streams;
  table.actions.clear();
  for (const std::string& action : details.actions) table.add(*unpack_action(action));
  for (size_t i = 0; i < table.sets.size(); ++i) table.sets[i].listener = details.set_listeners[i];
  for (size_t i = 0; i < table.origins.size(); ++i)
    table.origins[i].created = details.origin_dates[i];
  for (size_t i = 0; i < table.backends.size(); ++i) table.backends[i].tls = details.backend_tls[i];
}

}  // namespace

Table decode_table(const Sections& artifact) {
  Table table{.semantics = &semantics_of(artifact), .actions = {upgrade_required()}};
  Decoder decode{artifact, table};
  table.address = decode.text(artifact.settings->address);
  table.sets = decode.all(artifact.sets);
  table.origins = decode.all(artifact.origins);
  table.backends = decode.all(artifact.backends);
  table.certificates = decode.all(artifact.certificates);
  table.streams = decode.all(artifact.streams);
  if (artifact.details) add_details(*artifact.details, table);
  return table;
}

}  // namespace minke
