#include "compiler/controllers/nginx/server_routes.h"

#include <algorithm>
#include <set>

#include "compiler/controllers/nginx/pcre.h"
#include "compiler/controllers/nginx/semantics.h"
#include "compiler/controllers/nginx/variables.h"
#include "compiler/routes/annotations.h"

namespace minke::nginx {
namespace {

using Stage = SnippetRoute::Stage;

// nginx takes an equal exact location, else adds a slash if that makes a location, else takes the
// first regex, else the longest prefix.
auto plain_rank(const Route& route) {
  const Pattern& pattern = route.pattern;
  if (pattern.kind == MatchKind::kRegex) return std::pair(2, int64_t{0});
  const bool exact = pattern.kind == MatchKind::kExact;
  const size_t length = pattern.kind == MatchKind::kDefault ? 1 : pattern.text.size();
  return std::pair(exact ? static_cast<int>(route.implicit) : 3, -static_cast<int64_t>(length));
}

class RouteLister {
 public:
  RouteLister(const Server& server, bool has_certificate, Actions& actions)
      : server_(server), has_certificate_(has_certificate), actions_(actions) {}

  std::vector<Route> run(bool catch_all) {
    read_snippets();
    // Among regexes the root matches every path, so a snippet's plain prefix never wins.
    add_snippet_routes({Stage::kExact, Stage::kFinalPrefix, Stage::kRegex});
    if (server_.regex_cause == nullptr) add_snippet_routes({Stage::kPrefix});
    for (const Location& location : server_.locations) add_location(location);
    if (server_.regex_cause == nullptr) {
      if (catch_all) add_built_ins();
      add_slash_redirects();
      std::ranges::stable_sort(routes_, {}, plain_rank);
    }
    add_app_root();
    const auto locations = static_cast<ptrdiff_t>(routes_.size());
    add_snippet_routes({Stage::kBeforeLocations});
    std::ranges::rotate(routes_, routes_.begin() + locations);
    add_unheard_defaults();
    return std::move(routes_);
  }

 private:
  void read_snippets() {
    if (const Ingress* owner = server_.snippet_owner) {
      const manifest::Entry& annotation = *owner->settings.server_snippet;
      snippet_routes_ = follow_in_server(annotation.value.value, short_key(annotation)).routes;
      for (SnippetRoute& one : snippet_routes_) {
        one.route.origin = owner->origin;
        one.route.field = routes::annotation_field(annotation);
        one.route.place = routes::place_of(annotation.key.span);
      }
    }
    std::ranges::move(follow_in_server(actions_.global().value("server-snippet"),
                                       "the ConfigMap's server-snippet")
                          .routes,
                      std::back_inserter(snippet_routes_));
    if (const std::string doubt = doubt_about_order(); !doubt.empty())
      snippet_routes_.push_back(doubt_server(doubt));
    add_slash_doubts();
  }

  std::string doubt_about_order() const {
    const auto count = [&](Stage stage) {
      return std::ranges::count(snippet_routes_, stage, &SnippetRoute::stage);
    };
    const auto others =
        count(Stage::kRegex) + (server_.regex_cause != nullptr
                                    ? count(Stage::kPrefix) + count(Stage::kFinalPrefix) - 1
                                    : 0);
    if (count(Stage::kFinalPrefix) > 0 && others > 0)
      return "server-snippet has a ^~ location beside others, and minke cannot follow their order";
    if (snippet_routes_.empty() || server_.regex_cause != nullptr) return "";
    std::set<std::pair<std::string_view, bool>> taken;
    for (const Location& location : server_.locations) taken.emplace(location.text, location.exact);
    for (const auto& [stage, route, action] : snippet_routes_) {
      if (stage == Stage::kBeforeLocations || stage == Stage::kRegex) continue;
      if (!taken.emplace(route.path, stage == Stage::kExact).second)
        return fmt::format("server-snippet repeats the location {}, which nginx refuses",
                           route.location);
    }
    return "";
  }

  // If the location /a/ proxies, nginx redirects /a to it.
  void add_slash_doubts() {
    for (SnippetRoute one : std::vector(snippet_routes_)) {
      const auto* unknown = std::get_if<Unknown>(&one.action);
      std::string& text = one.route.pattern.text;
      if (one.stage == Stage::kBeforeLocations || one.stage == Stage::kRegex ||
          unknown == nullptr || text.size() < 2 || !text.ends_with('/'))
        continue;
      text.pop_back();
      one.stage = Stage::kExact;
      one.route.pattern.kind = MatchKind::kExact;
      one.route.unknown = unknown->reason;
      snippet_routes_.push_back(std::move(one));
    }
  }

  void add_snippet_routes(std::initializer_list<Stage> stages) {
    for (const Stage stage : stages) {
      for (const SnippetRoute& one : snippet_routes_) {
        if (one.stage != stage) continue;
        Route& route = routes_.emplace_back(one.route);
        route.action = actions_.table().add(one.action);
        route.implicit = true;
        route.after = kInLocationOrder;
      }
    }
  }

  void add_location(const Location& location) {
    const ServerPath& entry = server_.entries[location.entry];
    routes_.push_back(route_for(entry.bid, location));
    routes_.back().after = kInLocationOrder;
    if (std::string caveat = caveat_for(location.entry); !caveat.empty())
      routes_.back().caveat = std::move(caveat);
    for (const Bid& dropped : entry.dropped) routes_.push_back(route_for(dropped, location));
  }

  Route route_for(const Bid& bid, const Location& location) {
    Route route = actions_.route_for(bid, location, has_certificate_);
    if (server_.regex_cause != nullptr) {
      match_as_regex(location.text, route);
    } else {
      route.pattern = {location.exact ? MatchKind::kExact : MatchKind::kStringPrefix,
                       location.text};
      route.location = (location.exact ? "= " : "") + location.text;
    }
    if (bid.rule == nullptr) route.pattern = {};
    return route;
  }

  void match_as_regex(const std::string& text, Route& route) {
    LocationRegex regex = translate_location(text);

    route.pattern = {MatchKind::kRegex, std::move(regex.pattern)};
    route.location = "~* ^" + text;
    if (uses_groups(actions_.table().actions[route.action]) && count_groups(text) > 0)
      route.groups = std::move(regex.groups);
    if (regex.reading != LocationRegex::Reading::kExact) {
      route.unknown = fmt::format("{} may match, and RE2 cannot read it: {}", text, regex.error);
    }
  }

  std::string caveat_for(size_t index) const {
    const ServerPath& entry = server_.entries[index];
    std::vector<Bid> rivals = entry.dropped;
    if (entry.bid.rule == nullptr)
      rivals.insert(rivals.end(), server_.roots.begin(), server_.roots.end());
    // As regexes, an Exact and a Prefix of one text compete.
    for (const size_t neighbour : {index - 1, index + 1}) {
      if (server_.regex_cause == nullptr || entry.text == "/" ||
          neighbour >= server_.entries.size())
        continue;
      if (server_.entries[neighbour].text == entry.text)
        rivals.push_back(server_.entries[neighbour].bid);
    }
    for (const Bid& rival : rivals) {
      if (std::string caveat = rivalry_caveat(entry.bid, rival); !caveat.empty()) return caveat;
    }
    return "";
  }

  Route built_in(const std::string& prefix, uint16_t status, std::string reason) {
    return {.pattern = {MatchKind::kStringPrefix, prefix},
            .action = actions_.table().add(Respond{status, std::move(reason)}),
            .path = prefix,
            .implicit = true,
            .location = prefix};
  }

  // These are prefixes, so the root hides them once it is a regex.
  void add_built_ins() {
    routes_.push_back(built_in("/healthz", 200, "the controller's health check"));
    routes_.push_back(
        built_in("/nginx_status", 403, "the controller's status page, for loopback only"));
  }

  void add_slash_redirects() {
    std::set<std::string> taken;
    for (const Route& route : routes_) {
      if (route.pattern.kind == MatchKind::kExact || !route.pattern.text.ends_with('/'))
        taken.insert(route.pattern.text);
    }
    for (const Location& location : server_.locations) {
      const std::string path = location.text.substr(0, location.text.size() - 1);
      if (!location.text.ends_with('/') || path.empty() || path.ends_with('/') ||
          !taken.insert(path).second)
        continue;
      const Bid& bid = server_.entries[location.entry].bid;
      const Redirect redirect{
          .status = 301,
          .location = location_template("$scheme://$host$uri/$is_args$args"),
          .reason = fmt::format("nginx adds a slash, since {} is a location", location.text)};
      routes_.push_back({.pattern = {MatchKind::kExact, path},
                         .action = actions_.table().add(redirect),
                         .origin = bid.ingress->origin,
                         .path = path,
                         .field = bid.rule->path.path,
                         .place = routes::place_of(bid.rule->path.span),
                         .implicit = true});
      if (has_certificate_) actions_.add_hsts(routes_.back());
    }
  }

  // It is tested before any location, and the first in the list wins.
  void add_app_root() {
    const auto found = std::ranges::find_if(server_.entries, [](const ServerPath& entry) {
      return entry.bid.settings().app_root != nullptr;
    });
    if (found == server_.entries.end()) return;
    const manifest::Entry& annotation = *found->bid.settings().app_root;
    Route route = actions_.annotation_redirect(
        *found->bid.ingress, annotation, 302,
        location_template("$scheme://$http_host" + value_of(&annotation)));
    route.pattern = {MatchKind::kExact, "/"};
    route.path = "/";
    routes_.insert(routes_.begin(), std::move(route));
  }

  void add_unheard_defaults() {
    const Location root{"/"};
    const auto heard = std::ranges::find(server_.entries, nullptr,
                                         [](const ServerPath& entry) { return entry.bid.rule; });
    for (const Bid& bid : server_.roots) {
      if (bid.backend != nullptr &&
          (heard == server_.entries.end() || heard->bid.ingress != bid.ingress)) {
        routes_.push_back(route_for(bid, root));
      }
    }
  }

  const Server& server_;
  bool has_certificate_;
  Actions& actions_;
  std::vector<SnippetRoute> snippet_routes_;
  std::vector<Route> routes_;
};

}  // namespace

std::vector<Route> server_routes(const Server& server, bool catch_all, bool has_certificate,
                                 Actions& actions) {
  return RouteLister(server, has_certificate, actions).run(catch_all);
}

}  // namespace minke::nginx
