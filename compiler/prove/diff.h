// Every class of request that two tables treat differently.
//
// A fate is what the gateway answers or, if it forwards, the backend, Host and path that it sends.
// What is listed neither as a change nor as a doubt is proven to have the same fate in both.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/prove/causes.h"
#include "runtime/model/explain.h"

namespace minke::prove {

// The requests to one subject that go from one route and status to another.
struct Change {
  Request example;
  Outcome before, after;
  Cause cause = Cause::kBackend;

  // The methods for which it happens or, with `all_but`, those for which it does not.
  std::vector<std::string> methods;
  bool all_but = true;
  bool over_http = false, over_https = false;  // Both are on the example's port.
};

// Something that could be neither shown nor ruled out.
struct Doubt {
  std::string reason;
  const Route* before = nullptr;  // The routes that it is about, if any.
  const Route* after = nullptr;
};

struct Subject {
  enum class Kind : uint8_t {
    kHost,
    kOtherHosts,
    kAllHosts,
    kTcpPort,
    // Where just one side decodes every escape, these paths are taken out of the hosts' subjects.
    kEscapedPaths,  // With %2F or %25: each change that the host's subject lacks.
    kDottedPaths,   // With a . or .. segment: one example for each way in which they change.
  };

  Kind kind = Kind::kHost;
  std::string name;  // A host, a wildcard or a port.
  std::vector<Change> changes;
  std::vector<Doubt> doubts;

  // An old and a new route that win one request, and whose labels differ.
  std::vector<std::pair<const Route*, const Route*>> relabelled;

  bool is_unchanged() const { return changes.empty() && doubts.empty() && relabelled.empty(); }
};

// Its pointers lead into the tables.
struct Diff {
  std::vector<Subject> subjects;  // Only those with a change or a doubt.
  size_t unchanged_hosts = 0;     // Of the names and wildcards in either table.
  bool other_hosts_unchanged = false;
};

// A number for all else that a caller wants compared between the routes that win a request.
using RouteLabel = std::function<uint32_t(const Table&, const Route&)>;

// A brief diff has the same causes for the same objects, in fewer changes. It lists a dropped final
// slash once for each object, and of oddly spelt paths only the dotted ones, which change on every
// host.
enum class Depth : uint8_t { kFull, kBrief };

Diff diff_tables(const Table& before, const Table& after, const RouteLabel& label = {},
                 Depth depth = Depth::kFull);

}  // namespace minke::prove
