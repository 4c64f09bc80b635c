#include "compiler/prove/diff.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "compiler/prove/chain_diff.h"
#include "compiler/prove/classes.h"
#include "compiler/prove/fates.h"
#include "compiler/prove/spellings.h"
#include "compiler/prove/witness.h"
#include "runtime/base/parallel.h"
#include "runtime/model/route_outcome.h"

namespace minke::prove {
namespace {

// All that a table makes of a host on one port and scheme.
using View =
    std::tuple<std::vector<const Set*>, const Stream*, bool, uint16_t, const ClientValidation*>;

View view_of(const Reception& reception) {
  return {reception.choice.sets, reception.stream, reception.listener != nullptr, reception.status,
          reception.clients()};
}

// One of the two tables, ready for questions about hosts and ports.
class Version {
 public:
  Version(const Table& of, RuleNumbers& numbers, const RouteLabel& label)
      : table(of), explainer(of), chains_(numbers.number(of, label)) {
    for (const Stream& stream : table.streams) {
      if (stream.mode == StreamMode::kTcp) by_port.emplace(stream.port, &stream);
    }
    for (const Chain& chain : chains_) set_numbers_.push_back(numbers.number(chain));
    for (const uint16_t status : {uint16_t{0}, uint16_t{404}, table.semantics->no_route_status})
      ends_[status] = numbers.end(status);
  }

  // Equal in both tables if they try the same rules. It is quicker than a look at each.
  std::vector<uint32_t> summary_for(const Reception& reception) const {
    std::vector<uint32_t> numbers = {explainer.without_route(reception).status};
    for (const Set* set : reception.choice.sets)
      numbers.push_back(set_numbers_[set - table.sets.data()]);
    return numbers;
  }

  ChainSide side_for(const Reception& reception) const {
    ChainSide side{.explainer = &explainer, .at_end = explainer.without_route(reception)};
    for (const Set* set : reception.choice.sets)
      std::ranges::copy(chains_[set - table.sets.data()], std::back_inserter(side.chain));
    side.chain.push_back(ends_.at(side.at_end.status));
    return side;
  }

  Outcome connect(uint16_t port) const {
    if (!by_port.contains(port)) return {.reason = "the port is closed"};
    return relayed(table, *by_port.at(port));
  }

  const Table& table;
  const Explainer explainer;
  std::map<uint16_t, const Stream*> by_port;

 private:
  std::vector<Chain> chains_;          // One for each set.
  std::vector<uint32_t> set_numbers_;  // Of each of those.
  std::map<uint16_t, ChainRoute> ends_;
};

// One port and scheme of a host, with what each table makes of it.
struct Way {
  Request request;
  Reception before, after;

  std::pair<View, View> views() const { return {view_of(before), view_of(after)}; }

  bool checks_clients_differently() const {
    return before.listener != nullptr && after.listener != nullptr && before.stream == nullptr &&
           after.stream == nullptr && before.listener->clients != after.listener->clients;
  }
};

struct Host {
  std::string name;
  std::vector<Way> ways;
};

class TableDiff {
 public:
  TableDiff(const Table& before, const Table& after, const RouteLabel& label, Depth depth)
      : old_(before, numbers_, label),
        new_(after, numbers_, label),
        hosts_({&before, &after}),
        depth_(depth) {}

  Diff run() {
    if (old_.table.refusals.empty() && new_.table.refusals.empty()) {
      const std::vector<Host> hosts = distinct_hosts();
      Subject escaped_paths = compare_hosts(hosts);
      compare_ports();
      add(std::move(escaped_paths));
      if (!decode_alike() || old_.table.semantics->read_target != new_.table.semantics->read_target)
        add(dotted_paths(hosts));
      add(beyond_the_model());
    } else {
      add(refusal());
    }
    name_special_causes();
    return std::move(diff_);
  }

 private:
  bool decode_alike() const { return path_space(old_.table) == path_space(new_.table); }

  // A controller of Ingresses may answer some requests itself, and takes TLS for every host.
  void name_special_causes() {
    const bool is_move =
        !old_.table.semantics->has_listeners && new_.table.semantics->has_listeners;
    std::unordered_set<std::string_view> certified;
    for (const Certificate& certificate : old_.table.certificates)
      certified.insert(certificate.host);
    const auto is_built_in = [](const Outcome& one) {
      return one.route == nullptr && (one.status == 200 || one.status == 403);
    };
    // A route that takes only https is lost with that certificate, which is no small change.
    const auto had_default_certificate = [&](const Change& change) {
      const std::string& host = change.example.authority;
      return is_move && !change.over_http && change.example.port == 0 &&
             change.after.is(Outcome::Kind::kClosed) && change.before.stream == nullptr &&
             !certified.contains("") && !certified.contains(host) &&
             !certified.contains("*" + host.substr(std::min(host.find('.'), host.size()))) &&
             (change.before.route == nullptr || !old_.table.is_https_only(*change.before.route));
    };
    for (Subject& subject : diff_.subjects) {
      for (Change& change : subject.changes) {
        if (subject.kind == Subject::Kind::kEscapedPaths ||
            subject.kind == Subject::Kind::kDottedPaths) {
          change.cause = Cause::kOddPaths;
        } else if (is_built_in(change.before) || is_built_in(change.after) ||
                   had_default_certificate(change)) {
          change.cause = Cause::kControllerEndpoints;
        } else if (is_move && subject.name.starts_with("*.*.")) {
          change.cause = Cause::kWildcardDepth;
        }
      }
    }
  }

  void add(Subject subject) {
    if (!subject.is_unchanged()) diff_.subjects.push_back(std::move(subject));
  }

  void add_if_changed(Change change, Subject& subject) const {
    if (same_fate(change.before, change.after)) return;
    change.cause = cause_of(change.example, change.before, change.after);
    subject.changes.push_back(std::move(change));
  }

  Change try_request(const Request& request) const {
    return {.example = request,
            .before = old_.explainer.decide(request),
            .after = new_.explainer.decide(request),
            .over_http = !request.https,
            .over_https = request.https};
  }

  // The usual two come first. Port 0 stands for the scheme's own.
  std::set<std::pair<uint16_t, bool>> ports_and_schemes() const {
    std::set<std::pair<uint16_t, bool>> all = {{0, false}, {0, true}};
    for (const Version* version : {&old_, &new_}) {
      for (const Listener& listener : version->table.listeners) {
        for (const bool https : {false, true}) {
          if (listener.takes(https)) all.emplace(request_to("", https, listener.port).port, https);
        }
      }
    }
    return all;
  }

  std::vector<Host> distinct_hosts() const {
    const auto ports = ports_and_schemes();
    std::set<std::vector<std::pair<View, View>>> seen;
    std::vector<Host> hosts;
    for (auto& [name, example] : hosts_.all()) {
      Host host{std::move(name)};
      std::vector<std::pair<View, View>> views;
      for (const auto& [port, https] : ports) {
        const Request request = request_to(example, https, port);
        host.ways.push_back(
            {request, old_.explainer.receive(request), new_.explainer.receive(request)});
        views.push_back(host.ways.back().views());
      }
      if (seen.insert(std::move(views)).second) hosts.push_back(std::move(host));
    }
    std::ranges::stable_partition(hosts, [](const Host& host) { return !host.name.empty(); });
    return hosts;
  }

  // Returns what is kept apart from the hosts' subjects.
  Subject compare_hosts(const std::vector<Host>& hosts) {
    std::vector<Subject> subjects(hosts.size());
    std::vector<std::vector<Change>> escaped(hosts.size());
    parallel_for(hosts.size(), [&](size_t i) { subjects[i] = compare_host(hosts[i], escaped[i]); });
    for (Subject& subject : subjects) {
      if (subject.kind == Subject::Kind::kHost) diff_.unchanged_hosts += subject.is_unchanged();
      if (subject.kind != Subject::Kind::kHost)
        diff_.other_hosts_unchanged = subject.is_unchanged() && !has_host_regexes();
      add(std::move(subject));
    }
    Subject apart{Subject::Kind::kEscapedPaths};
    for (std::vector<Change>& changes : escaped)
      std::ranges::move(changes, std::back_inserter(apart.changes));
    return apart;
  }

  Subject compare_host(const Host& host, std::vector<Change>& escaped) const {
    Subject subject{host.name.empty() ? Subject::Kind::kOtherHosts : Subject::Kind::kHost,
                    host.name};
    std::vector<ChainPair> pairs;
    std::map<std::pair<View, View>, size_t> places;
    for (const Way& way : host.ways) {
      if (way.checks_clients_differently()) add_if_changed(try_request(way.request), subject);
      if (way.before.stream != nullptr || way.after.stream != nullptr) {
        add_if_changed(try_request(way.request), subject);
      } else if (!decode_alike() || old_.summary_for(way.before) != new_.summary_for(way.after)) {
        const auto [place, is_new] = places.try_emplace(way.views(), pairs.size());
        if (is_new) pairs.push_back({old_.side_for(way.before), new_.side_for(way.after)});
        pairs[place->second].ways.push_back(way.request);
      }
    }
    if (!pairs.empty()) escaped = diff_chains(std::move(pairs), depth_, subject);
    return subject;
  }

  // Some of these change in any table, and no DFA can follow a "..". So they get examples, no list.
  Subject dotted_paths(const std::vector<Host>& hosts) const {
    std::vector<std::string> names(hosts.size());
    std::ranges::transform(hosts, names.begin(),
                           [](const Host& host) { return host.ways[0].request.authority; });
    Subject subject{Subject::Kind::kDottedPaths};
    for (const Request& request : dotted_requests(old_.explainer, new_.explainer, names)) {
      Change change = try_request(request);
      change.methods = {request.method};
      change.all_but = false;
      if (!change.before.is_unknown() && !change.after.is_unknown())
        add_if_changed(std::move(change), subject);
    }
    return subject;
  }

  void compare_ports() {
    auto ports = old_.by_port;
    ports.insert(new_.by_port.begin(), new_.by_port.end());
    for (const auto& [port, stream] : ports) {
      Subject subject{Subject::Kind::kTcpPort, std::to_string(port)};
      add_if_changed({.before = old_.connect(port), .after = new_.connect(port)}, subject);
      add(std::move(subject));
    }
  }

  bool has_host_regexes() const {
    return !old_.table.host_regexes.empty() || !new_.table.host_regexes.empty();
  }

  Subject beyond_the_model() const {
    Subject subject{Subject::Kind::kAllHosts};
    for (const Version* version : {&old_, &new_}) {
      for (const HostRegex& alias : version->table.host_regexes) {
        subject.doubts.push_back(
            {fmt::format("the hosts that the {} alias ~{} matches ({}:{}) were not compared",
                         version == &old_ ? "old" : "new", alias.regex,
                         version->table.origins[alias.origin].file, alias.place.line)});
      }
    }
    if (!hosts_.lists_overlaps()) {
      subject.doubts.push_back(
          {fmt::format("the hosts that match both a name.* and a *.domain were not compared: these "
                       "wildcards make more than the limit of {} pairs",
                       kMaxWildcardPairs)});
    }
    return subject;
  }

  Subject refusal() const {
    Subject subject{Subject::Kind::kAllHosts};
    Change change = try_request({.authority = hosts_.all().front().example});
    change.over_https = true;
    add_if_changed(std::move(change), subject);
    if (subject.changes.empty())
      subject.doubts.push_back({"both configurations are refused, so no request has an outcome"});
    return subject;
  }

  RuleNumbers numbers_;
  Version old_, new_;
  HostClasses hosts_;
  Depth depth_;
  Diff diff_;
};

}  // namespace

Diff diff_tables(const Table& before, const Table& after, const RouteLabel& label, Depth depth) {
  return TableDiff(before, after, label, depth).run();
}

}  // namespace minke::prove
