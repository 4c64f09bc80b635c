#include "compiler/prove/diff.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/prove/chain_diff.h"
#include "compiler/prove/classes.h"
#include "compiler/prove/spellings.h"
#include "compiler/prove/witness.h"
#include "runtime/base/parallel.h"

namespace minke::prove {
namespace {

// One of the two tables, ready for questions about hosts and ports.
class Version {
 public:
  Version(const Table& of, RuleNumbers& numbers)
      : table(of), explainer(of), entries_(numbers.number(of)) {
    for (const Stream& stream : table.streams) {
      if (stream.mode == StreamMode::kTcp) by_port.emplace(stream.port, &stream);
    }
    for (const Chain& entries : entries_) set_numbers_.push_back(numbers.number(entries));
  }

  // All that the table makes of a host.
  std::pair<std::vector<const Set*>, const Stream*> view_of(const std::string& host) const {
    return {explainer.chain(host), explainer.stream_for(host)};
  }

  // Equal in both tables if they try the same rules. It is quicker than a look at each.
  std::vector<uint32_t> summary_for(const std::string& host) const {
    std::vector<uint32_t> numbers = {set_numbers_.back()};
    for (const Set* set : explainer.chain(host))
      numbers.push_back(set_numbers_[set - table.sets.data()]);
    return numbers;
  }

  ChainSide side_for(const std::string& host) const {
    ChainSide side{explainer};
    for (const Set* set : explainer.chain(host)) {
      std::ranges::copy(entries_[set - table.sets.data()], std::back_inserter(side.chain));
    }
    side.chain.push_back(entries_.back().front());
    return side;
  }

  Outcome connect(uint16_t port) const {
    if (!by_port.contains(port)) return {.reason = "the port is closed"};
    const Stream* stream = by_port.at(port);
    return {.backend = stream->backend ? &table.backends[*stream->backend] : nullptr,
            .stream = stream};
  }

  const Table& table;
  const Explainer explainer;
  std::map<uint16_t, const Stream*> by_port;

 private:
  std::vector<Chain> entries_;
  std::vector<uint32_t> set_numbers_;  // Of each of entries_.
};

class TableDiff {
 public:
  TableDiff(const Table& before, const Table& after)
      : old_(before, numbers_), new_(after, numbers_), hosts_({&before, &after}) {}

  Diff run() {
    if (old_.table.refusals.empty() && new_.table.refusals.empty()) {
      const std::vector<HostClass> hosts = distinct_hosts();
      Subject escaped_paths = compare_hosts(hosts);
      compare_ports();
      add(std::move(escaped_paths));
      if (!decode_alike()) add(dotted_paths(hosts));
      add(beyond_the_model());
    } else {
      add(refusal());
    }
    return std::move(diff_);
  }

 private:
  bool decode_alike() const {
    return path_space(old_.table.profile) == path_space(new_.table.profile);
  }

  void add(Subject subject) {
    if (!subject.is_unchanged()) diff_.subjects.push_back(std::move(subject));
  }

  void add_if_changed(Change change, Subject& subject) const {
    if (!same_fate(old_.table, change.before, new_.table, change.after))
      subject.changes.push_back(std::move(change));
  }

  Change try_request(const Request& request) const {
    return {.example = request,
            .before = old_.explainer.decide(request),
            .after = new_.explainer.decide(request),
            .over_http = !request.https,
            .over_https = request.https};
  }

  std::vector<HostClass> distinct_hosts() const {
    using View = decltype(old_.view_of(""));
    std::set<std::pair<View, View>> seen;
    std::vector<HostClass> hosts;
    for (HostClass& host : hosts_.all()) {
      if (seen.emplace(old_.view_of(host.example), new_.view_of(host.example)).second)
        hosts.push_back(std::move(host));
    }
    std::ranges::stable_partition(hosts, [](const HostClass& host) { return !host.name.empty(); });
    return hosts;
  }

  // Returns what is kept apart from the hosts' subjects.
  Subject compare_hosts(const std::vector<HostClass>& hosts) {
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

  Subject compare_host(const HostClass& host, std::vector<Change>& escaped) const {
    Subject subject{host.name.empty() ? Subject::Kind::kOtherHosts : Subject::Kind::kHost,
                    host.name};
    const bool has_stream =
        old_.explainer.stream_for(host.example) || new_.explainer.stream_for(host.example);
    if (has_stream)
      add_if_changed(try_request({.https = true, .authority = host.example}), subject);
    if (decode_alike() && old_.summary_for(host.example) == new_.summary_for(host.example))
      return subject;
    escaped = diff_chains(old_.side_for(host.example), new_.side_for(host.example), host.example,
                          has_stream, subject);
    return subject;
  }

  // Some of these change in any table, and no DFA can follow a "..". So they get examples, no list.
  Subject dotted_paths(const std::vector<HostClass>& hosts) const {
    std::vector<std::string> names(hosts.size());
    std::ranges::transform(hosts, names.begin(), &HostClass::example);
    Subject subject{Subject::Kind::kDottedPaths};
    for (const Request& request : dotted_requests(old_.explainer, new_.explainer, names)) {
      Change change = try_request(request);
      change.methods = {request.method};
      change.all_but = false;
      if (!change.before.unknown && !change.after.unknown)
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
      subject.doubts.push_back({"nginx refuses both configurations, so no request has an outcome"});
    return subject;
  }

  RuleNumbers numbers_;
  Version old_, new_;
  HostClasses hosts_;
  Diff diff_;
};

}  // namespace

Diff diff_tables(const Table& before, const Table& after) { return TableDiff(before, after).run(); }

}  // namespace minke::prove
