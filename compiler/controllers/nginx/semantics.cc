#include "compiler/controllers/nginx/semantics.h"

#include <algorithm>
#include <array>

#include "runtime/base/percent.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"
#include "runtime/model/host_index.h"
#include "runtime/model/request_path.h"

namespace minke::nginx {
namespace {

Result<std::string> decode_all(std::string_view path) {
  for (size_t at = 0; (at = path.find('%', at)) != std::string_view::npos; ++at) {
    if (at + 2 >= path.size() || hex_value(path[at + 1]) < 0 || hex_value(path[at + 2]) < 0)
      return fail("{}", describe(PathFault::kBrokenEscape));
  }
  std::string decoded = percent_decode(path);
  if (decoded.contains('\0')) return fail("{}", describe(PathFault::kNul));
  return decoded;
}

// nginx matches the path decoded once, with single slashes and no dot segments. It forwards the
// path as it came.
Result<ReadTarget> read_fully_decoded(std::string_view target) {
  if (!target.starts_with('/')) return fail("{}", describe(PathFault::kNotAbsolute));
  const std::string_view path = target.substr(0, target.find_first_of("?#"));
  const auto decoded = decode_all(path);
  if (!decoded) return fail(decoded);
  std::string normal;
  bool ends_in_slash = false;
  for (const std::string_view segment : split(std::string_view(*decoded).substr(1), '/')) {
    ends_in_slash = segment.empty() || segment == "." || segment == "..";
    if (!ends_in_slash) {
      (normal += '/') += segment;
    } else if (segment == "..") {
      if (normal.empty()) return fail("the path has a .. above the root");
      normal.resize(normal.rfind('/'));
    }
  }
  return ReadTarget{ends_in_slash ? normal + '/' : normal, std::string(path),
                    std::string(target.substr(path.size()))};
}

bool is_word(std::string_view label) {
  return !label.empty() &&
         std::ranges::all_of(label, [](char c) { return is_alnum(c) || c == '_' || c == '-'; });
}

// Sets `unknown` if an alias that RE2 cannot read might take the host first.
const Set* find_server(const HostIndex& index, std::string_view host, std::string& unknown) {
  const auto find_set = [&](HostKind kind, std::string_view key) {
    return index.find_set(0, kind, key);
  };
  constexpr size_t kNone = std::string_view::npos;
  if (const Set* set = find_set(HostKind::kExact, host)) return set;
  for (size_t dot = host.find('.', 1); dot != kNone; dot = host.find('.', dot + 1)) {
    if (const Set* set = find_set(HostKind::kSuffix, host.substr(dot))) return set;
  }
  for (size_t dot = host.rfind('.'); dot != kNone && dot > 0; dot = host.rfind('.', dot - 1)) {
    if (const Set* set = find_set(HostKind::kPrefix, host.substr(0, dot + 1))) return set;
  }

  // A wildcard host is a regex too, and nginx tries them in the order of their servers' names.
  const size_t dot = host.find('.');
  const Set* wildcard = dot != kNone && is_word(host.substr(0, dot))
                            ? find_set(HostKind::kOneLabel, host.substr(dot))
                            : nullptr;
  for (const HostRegex& alias : index.table().host_regexes) {
    if (wildcard != nullptr && wildcard->host <= (alias.server.empty() ? "_" : alias.server)) break;
    const Regex* compiled = index.regexes().find("(?i).*(?:" + alias.regex + ")");
    if (compiled == nullptr && unknown.empty()) {
      unknown = fmt::format("the alias ~{} of {} may match, and RE2 cannot read it", alias.regex,
                            alias.server);
    }
    if (compiled == nullptr || !compiled->matches(host)) continue;
    const HostKind kind = alias.server.empty()            ? HostKind::kAny
                          : alias.server.starts_with('*') ? HostKind::kOneLabel
                                                          : HostKind::kExact;
    return find_set(kind, host_key(alias.server));
  }
  return wildcard != nullptr ? wildcard : find_set(HostKind::kAny, "");
}

// A request that no location of its server matches does not go on to another server.
HostChoice one_server(const HostIndex& index, uint32_t /*listener*/, std::string_view host) {
  HostChoice choice;
  if (const Set* server = find_server(index, host, choice.unknown)) choice.sets = {server};
  return choice;
}

std::string age_reason(const Origin& first, const Origin& second) {
  if (&first == &second) return fmt::format("it is written first in {}", first.short_name());
  if (first.created == second.created) {
    return fmt::format(
        "{}, and of such objects {} comes before {}, by descending name",
        first.created.empty() ? "neither has a creationTimestamp" : "both are of one age",
        first.short_name(), second.short_name());
  }
  if (second.created.empty())
    return fmt::format("{} has no creationTimestamp, so it counts as newer", second.short_name());
  return fmt::format("{} is older than {}", first.short_name(), second.short_name());
}

std::string location_reason(const Table& table, const Route& a, const Route& b) {
  if (a.location.starts_with('('))
    return "nginx runs a server's snippet before it looks for a location";
  if (a.implicit && a.pattern.kind == MatchKind::kRegex)
    return "nginx tries a snippet's regex before other regexes, and before any prefix";
  if (a.implicit && a.pattern.kind == MatchKind::kExact && a.location.empty())
    return std::string(answer_of(table.actions[a.action]).second);
  if (a.pattern.kind == MatchKind::kDefault &&
      (b.pattern.kind == MatchKind::kDefault || b.after == kAfterItsEqual)) {
    return "only the first Ingress to claim the root gets it, and " +
           age_reason(table.origins[a.origin], table.origins[b.origin]);
  }
  if (a.pattern.kind == MatchKind::kDefault)
    return "the root location is listed first, and as a regex it matches every path";
  if (b.pattern.kind == MatchKind::kDefault) return "the root location takes only what is left";
  if (a.pattern.kind == MatchKind::kExact && a.pattern != b.pattern)
    return "nginx takes an exact location first";
  if (a.pattern.kind == MatchKind::kStringPrefix && a.pattern != b.pattern)
    return "nginx takes the longest prefix";
  if (a.path == b.path && a.origin == b.origin && a.field == b.field)
    return "both locations stand for one path";
  if (a.path.size() > b.path.size()) return longer_path(a, b);
  if (a.path != b.path) return "paths of one length are tried in descending order";
  if (b.after == kInLocationOrder && a.path == "/")
    return "Prefix / is always listed before Exact /";
  return "the paths are equal, and " + age_reason(table.origins[a.origin], table.origins[b.origin]);
}

std::span<const OrderStep> location_order() {
  static constexpr std::array<OrderStep, 2> kSteps = {
      {{"comes first as written", location_reason},
       {"comes first in nginx's order", location_reason}}};
  return kSteps;
}

}  // namespace

const Semantics kSemantics{.name = "ingress-nginx",
                           .read_target = read_fully_decoded,
                           .decodes_every_escape = true,
                           .refuses_empty_labels = true,
                           .choose_sets = one_server,
                           .order = location_order,
                           .has_locations = true};

}  // namespace minke::nginx
