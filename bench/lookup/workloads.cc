#include "bench/lookup/workloads.h"

#include <fmt/core.h>

#include <array>
#include <functional>
#include <random>
#include <set>

namespace minke::bench {
namespace {

// Far more than a branch predictor can learn by heart.
constexpr size_t kRequests = 50'000;

constexpr std::array kWords = {
    "accounts", "alerts",   "assets",   "auth",     "billing",  "builds",  "cart",    "catalog",
    "comments", "coupons",  "devices",  "events",   "exports",  "files",   "groups",  "hooks",
    "images",   "invoices", "issues",   "jobs",     "keys",     "labels",  "members", "metrics",
    "notes",    "orders",   "payments", "projects", "releases", "reports", "reviews", "search",
    "sessions", "settings", "shipping", "stock",    "tags",     "teams",   "tokens",  "users"};

// A pattern, and a path that matches it once each # is a number and each @ a name.
struct Shape {
  Pattern pattern;
  std::string path;
};

class Generator {
 public:
  Workload make(std::string name, size_t sets, size_t routes, Shape (Generator::*next_shape)()) {
    Workload workload{std::move(name)};
    std::vector<Workload::Request> shapes;
    while (workload.sets.size() < sets) {
      auto& patterns = workload.sets.emplace_back();
      for (std::set<Pattern> seen; patterns.size() < routes;) {
        auto [pattern, path] = std::invoke(next_shape, this);
        if (!seen.insert(pattern).second) continue;
        patterns.push_back(pattern);
        shapes.push_back({workload.sets.size() - 1, path});
      }
    }
    while (workload.requests.size() < kRequests) {
      const auto& [set, path] = shapes[below(shapes.size())];
      workload.requests.push_back({set, fill(path)});
    }
    return workload;
  }

  Shape prefix() {
    const std::string text = fmt::format("/{}/v{}/{}", service(), 1 + below(3), word());
    return {{MatchKind::kPrefix, text}, text + "/@/#"};
  }

  Shape regex() {
    const std::string start = service(), end = word();
    switch (below(3)) {
      case 0:
        return {{MatchKind::kRegex, fmt::format("/{}/v[0-9]+/{}/[0-9]+$", start, end)},
                fmt::format("/{}/v2/{}/#", start, end)};
      case 1:
        return {{MatchKind::kRegex, fmt::format("/{}/[a-z0-9-]+/{}(/|$)", start, end)},
                fmt::format("/{}/@/{}/#", start, end)};
      default:
        return {{MatchKind::kRegex, fmt::format("/{}/{}/.*\\.(png|jpg)$", start, end)},
                fmt::format("/{}/{}/@/#.png", start, end)};
    }
  }

  // A dozen of these pass the state budget.
  Shape floating() {
    const std::string name = service();
    return {{MatchKind::kRegex, fmt::format("/.*/{}/.*\\.json$", name)},
            fmt::format("/@/{}/#.json", name)};
  }

  Shape rest_endpoint() {
    std::string text = "/api/v1", path = text;
    for (size_t depth = 0, levels = 1 + below(3); depth < levels; ++depth) {
      const std::string collection = depth == 0 ? kWords[below(10) * 4] : word();
      const bool has_id = depth + 1 < levels || below(2) == 0;
      text += "/" + collection + (has_id ? "/[^/]+" : "");
      path += "/" + collection + (has_id ? "/@" : "");
    }
    return {{MatchKind::kRegex, text + "$"}, path};
  }

 private:
  size_t below(size_t bound) { return random_() % bound; }
  std::string word() { return kWords[below(kWords.size())]; }

  std::string service() {
    const std::string team = word();
    return team + "-" + word();
  }

  std::string fill(std::string_view shape) {
    std::string path;
    for (const char c : shape) {
      if (c == '@') path += word() + "-";
      path += c == '#' || c == '@' ? std::to_string(below(100'000)) : std::string(1, c);
    }
    if (below(10) == 0) path[1 + below(path.size() / 2)] = '~';
    return path;
  }

  std::mt19937 random_{1};
};

}  // namespace

std::vector<Workload> lookup_workloads() {
  Generator generator;
  return {generator.make("100 prefixes", 1, 100, &Generator::prefix),
          generator.make("10,000 prefixes", 1, 10'000, &Generator::prefix),
          generator.make("10,000 prefixes on 1,000 hosts", 1000, 10, &Generator::prefix),
          generator.make("1,000 regexes", 1, 1000, &Generator::regex),
          generator.make("REST API, 300 endpoints", 1, 300, &Generator::rest_endpoint),
          generator.make("5,000 regexes", 1, 5000, &Generator::regex),
          generator.make("1,000 floating regexes", 1, 1000, &Generator::floating)};
}

}  // namespace minke::bench
