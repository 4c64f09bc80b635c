#include "compiler/controllers/nginx/refusals.h"

#include <map>

#include "compiler/controllers/nginx/pcre.h"
#include "compiler/routes/table_parts.h"

namespace minke::nginx {
namespace {

Refusal refusal_at(const Bid& bid, std::string reason, std::string fix) {
  return {std::move(reason), std::move(fix), bid.ingress->origin, bid.rule->path.path,
          routes::place_of(bid.rule->path.span)};
}

// "Prefix /a of shop/api (api.yaml:12)"
std::string describe_entry(const ServerPath& entry) {
  return fmt::format("{} {} of {} ({}:{})", entry.exact ? "Exact" : "Prefix", entry.text,
                     entry.bid.ingress->name(), entry.bid.ingress->object().source->name(),
                     entry.bid.rule->path.span.line);
}

std::vector<Refusal> broken_regexes(const Server& server) {
  std::vector<Refusal> refusals;
  std::optional<size_t> last_blamed;
  for (const Location& location : server.locations) {
    const LocationRegex regex = translate_location(location.text);
    if (regex.reading != LocationRegex::Reading::kBroken || last_blamed == location.entry) continue;
    last_blamed = location.entry;
    const ServerPath& entry = server.entries[location.entry];
    refusals.push_back(refusal_at(
        entry.bid, fmt::format("{} is a broken regex: {}", describe_entry(entry), regex.error),
        fmt::format("repair it, or escape what is meant literally: {} of {} makes every path of "
                    "this host a regex",
                    short_key(*server.regex_annotation), server.regex_cause->name())));
  }
  return refusals;
}

// The root is never one of a pair, so both have a written path.
std::vector<Refusal> duplicate_locations(std::string_view host, const Server& server) {
  std::vector<Refusal> refusals;
  std::map<std::pair<std::string_view, bool>, size_t> entries;
  std::optional<size_t> last_blamed;
  for (const Location& location : server.locations) {
    const auto [first, is_new] =
        entries.try_emplace({location.text, location.exact}, location.entry);
    if (is_new || last_blamed == location.entry) continue;
    last_blamed = location.entry;
    const ServerPath& entry = server.entries[location.entry];
    refusals.push_back(
        refusal_at(entry.bid,
                   fmt::format("{} and {} both make the location {}{} on {}",
                               describe_entry(server.entries[first->second]), describe_entry(entry),
                               location.exact ? "= " : "", location.text,
                               host.empty() ? "the catch-all server" : host),
                   "remove one of the two paths"));
  }
  return refusals;
}

}  // namespace

std::vector<Refusal> find_refusals(std::string_view host, const Server& server) {
  return server.regex_cause != nullptr ? broken_regexes(server) : duplicate_locations(host, server);
}

}  // namespace minke::nginx
