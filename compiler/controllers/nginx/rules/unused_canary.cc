#include <set>

#include "compiler/controllers/nginx/rules/each_server.h"
#include "compiler/lint/routing/classless_hosts.h"

namespace minke::nginx {
namespace {

using HostPaths = std::set<std::pair<std::string_view, std::string_view>>;

// A primary needs no annotation. If it has no class either, lint has put it in minke's table.
HostPaths paths_of_plain_ingresses(const Routing& routing) {
  HostPaths paths;

  std::set<const manifest::Object*> own;
  for (const routes::Declaration* declaration : routing.declarations)
    own.insert(declaration->object);
  for (const routes::Declaration& other : routing.input.declarations) {
    if (!is_classless(other) || own.contains(other.object)) continue;
    for (const routes::PathRule& rule : other.paths)
      paths.emplace(other.hosts[rule.host].name.value, rule.path.value);
  }
  return paths;
}

class CanaryJudge {
 public:
  CanaryJudge(const Routing& routing, const Configuration& configuration, Report& report)
      : routing_(routing), configuration_(configuration), report_(report) {}

  void judge(const CanaryBid& bid) {
    const std::string upstream = upstream_name(bid.backend);
    const auto deleted = configuration_.deleted.find(upstream);
    if (bid.primary.empty()) {
      if (lacks_primary(bid)) report_unmatched(bid);
    } else if (deleted != configuration_.deleted.end()) {
      if (!has_primary_elsewhere(deleted->second)) report_deleted(bid, deleted->second);
    } else if (const Bid& first = configuration_.canaries.at(bid.primary).front();
               upstream_name(first.backend) != upstream) {
      report_second(bid, first);
    }
  }

 private:
  static const routes::Written& place_of(const Bid& bid) {
    return bid.rule != nullptr ? bid.rule->path : bid.backend->name;
  }

  static const std::string& host_of(const Bid& bid) {
    return bid.ingress->declaration->hosts[bid.rule->host].name.value;
  }

  bool has_primary_elsewhere(const Bid& bid) {
    if (bid.rule == nullptr) return false;
    if (!elsewhere_) elsewhere_ = paths_of_plain_ingresses(routing_);
    return elsewhere_->contains({host_of(bid), bid.rule->path.value});
  }

  // With no path of this host in the input, the primary is likely in other files.
  bool lacks_primary(const CanaryBid& bid) {
    const bool is_bare = bid.server == nullptr || (bid.server->entries.size() == 1 &&
                                                   bid.server->entries[0].bid.rule == nullptr);
    return (!is_bare || routing_.input.catalog.is_whole()) && !has_primary_elsewhere(bid);
  }

  Problem& add(const Bid& bid) {
    return report_.add(bid.ingress->object(), place_of(bid), "this canary gets no requests");
  }

  void report_unmatched(const Bid& bid) {
    Problem& problem = add(bid);
    problem.notes = {
        bid.rule == nullptr
            ? "a canary's default backend needs a primary that names no host"
            : fmt::format("no other Ingress has this path on {} with the same pathType",
                          server_name(host_of(bid)))};
    if (bid.rule != nullptr)
      problem.fix = "write the path and its pathType exactly as the primary Ingress does";
  }

  void report_deleted(const Bid& bid, const Bid& cause) {
    Problem& problem = add(bid);
    problem.involved = {&cause.ingress->object()};
    problem.notes = {
        fmt::format("{} has no primary, so ingress-nginx deletes its Service for all paths",
                    cite(cause.ingress->object(), place_of(cause).span))};
    problem.fix = cause.rule != nullptr ? fmt::format("remove the path {}, or give it a primary",
                                                      quote(cause.rule->path.value))
                                        : "remove the canary's default backend";
  }

  void report_second(const Bid& bid, const Bid& first) {
    Problem& problem = add(bid);
    problem.involved = {&first.ingress->object()};
    problem.notes = {fmt::format("{} comes first, and a primary's Service has only one canary",
                                 cite(first.ingress->object(), first.backend->name.span))};
    problem.fix = "finish one rollout first, or give each path's primary a Service of its own";
  }

  const Routing& routing_;
  const Configuration& configuration_;
  Report& report_;
  std::optional<HostPaths> elsewhere_;
};

void check_unused_canary(const Routing& routing, Report& report) {
  with_configuration(routing, [&](const Configuration& configuration) {
    CanaryJudge judge(routing, configuration, report);
    for (const CanaryBid& bid : configuration.canary_bids) judge.judge(bid);
  });
}

}  // namespace

extern const Rule kUnusedCanary{
    .name = "nginx-unused-canary",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "a canary gets no requests",
    .help =
        R"(Under ingress-nginx a canary makes no route of its own. It takes a share of the requests of the
path with the same host, text and type, and without such a path it does nothing.

One such path also deletes the canary's Service for all its other paths. And a primary's Service
has only one canary, the oldest, even if the two are for different paths.)",
    .check_routing = check_unused_canary,
};

}  // namespace minke::nginx
