#include "compiler/routes/nginx/server_routes.h"

#include <algorithm>
#include <set>

#include "compiler/routes/nginx/pcre.h"

namespace minke::routes::nginx {
namespace {

Draft built_in(std::string prefix, uint16_t status, std::string note) {
  return {.route = {.pattern = {MatchKind::kStringPrefix, prefix},
                    .status = status,
                    .note = std::move(note),
                    .path = prefix,
                    .implicit = true},
          .effects = {.location = prefix}};
}

// nginx takes an equal exact location, else adds a slash if that makes a location, else takes the
// longest prefix.
auto plain_rank(const Draft& draft) {
  const Pattern& pattern = draft.route.pattern;
  const bool exact = pattern.kind == MatchKind::kExact;
  const size_t length = pattern.kind == MatchKind::kDefault ? 1 : pattern.text.size();
  return std::pair(exact ? static_cast<int>(draft.route.implicit) : 2,
                   -static_cast<int64_t>(length));
}

class RouteLister {
 public:
  RouteLister(const Server& server, bool has_certificate, Actions& actions)
      : server_(server), has_certificate_(has_certificate), actions_(actions) {}

  std::vector<Draft> run(bool catch_all) {
    for (const Location& location : server_.locations) add_location(location);
    if (server_.regex_cause == nullptr) {
      if (catch_all) add_built_ins();
      add_slash_redirects();
      std::ranges::stable_sort(drafts_, {}, plain_rank);
    }
    add_app_root();
    add_unheard_defaults();
    return std::move(drafts_);
  }

 private:
  void add_location(const Location& location) {
    const Entry& entry = server_.entries[location.entry];
    drafts_.push_back(draft_for(entry.wish, location));
    drafts_.back().route.after = Criterion::kLocationOrder;
    if (std::string caveat = caveat_for(location.entry); !caveat.empty())
      drafts_.back().effects.caveat = std::move(caveat);
    for (const Wish& dropped : entry.dropped) drafts_.push_back(draft_for(dropped, location));
  }

  Draft draft_for(const Wish& wish, const Location& location) {
    Draft draft = actions_.draft(wish, location, has_certificate_);
    if (server_.regex_cause != nullptr) {
      match_as_regex(location.text, draft);
    } else {
      draft.route.pattern = {location.exact ? MatchKind::kExact : MatchKind::kStringPrefix,
                             location.text};
      draft.effects.location = (location.exact ? "= " : "") + location.text;
    }
    if (wish.rule == nullptr) draft.route.pattern = {};
    return draft;
  }

  static void match_as_regex(const std::string& text, Draft& draft) {
    LocationRegex regex = translate_location(text);
    Effects& effects = draft.effects;
    draft.route.pattern = {MatchKind::kRegex, std::move(regex.pattern)};
    effects.location = "~* ^" + text;
    if (effects.rewrite_target.contains('$') || effects.redirect.contains('$'))
      effects.rewrite_regex = std::move(regex.groups);
    if (regex.reading != LocationRegex::Reading::kExact) {
      effects.unknown = fmt::format("{} may match, and RE2 cannot read it: {}", text, regex.error);
    }
  }

  std::string caveat_for(size_t index) const {
    const Entry& entry = server_.entries[index];
    std::vector<Wish> rivals = entry.dropped;
    if (entry.wish.rule == nullptr)
      rivals.insert(rivals.end(), server_.roots.begin(), server_.roots.end());
    // As regexes, an Exact and a Prefix of one text compete.
    for (const size_t neighbour : {index - 1, index + 1}) {
      if (server_.regex_cause == nullptr || entry.text == "/" ||
          neighbour >= server_.entries.size())
        continue;
      if (server_.entries[neighbour].text == entry.text)
        rivals.push_back(server_.entries[neighbour].wish);
    }
    for (const Wish& rival : rivals) {
      if (std::string caveat = rivalry_caveat(entry.wish, rival); !caveat.empty()) return caveat;
    }
    return "";
  }

  // These are prefixes, so the root hides them once it is a regex.
  void add_built_ins() {
    drafts_.push_back(built_in("/healthz", 200, "the controller's health check"));
    drafts_.push_back(
        built_in("/nginx_status", 403, "the controller's status page, for loopback only"));
  }

  void add_slash_redirects() {
    std::set<std::string> taken;
    for (const Draft& draft : drafts_) {
      if (draft.route.pattern.kind == MatchKind::kExact || !draft.route.pattern.text.ends_with('/'))
        taken.insert(draft.route.pattern.text);
    }
    for (const Location& location : server_.locations) {
      const std::string path = location.text.substr(0, location.text.size() - 1);
      if (!location.text.ends_with('/') || path.empty() || path.ends_with('/') ||
          !taken.insert(path).second)
        continue;
      const Wish& wish = server_.entries[location.entry].wish;
      drafts_.push_back({.route = {.pattern = {MatchKind::kExact, path},
                                   .status = 301,
                                   .note = fmt::format("nginx adds a slash, since {} is a location",
                                                       location.text),
                                   .origin = wish.ingress->origin,
                                   .path = path,
                                   .field = wish.rule->path.path,
                                   .place = place_of(wish.rule->path.span),
                                   .implicit = true},
                         .effects = {.redirect = "$scheme://$host$uri/$is_args$args"}});
    }
  }

  // It is tested before any location, and the first in the list wins.
  void add_app_root() {
    const auto found = std::ranges::find_if(server_.entries, [](const Entry& entry) {
      return entry.wish.settings().app_root != nullptr;
    });
    if (found == server_.entries.end()) return;
    const manifest::Entry& annotation = *found->wish.settings().app_root;
    Draft draft = annotation_redirect(*found->wish.ingress, annotation, 302,
                                      "$scheme://$http_host" + value_of(&annotation));
    draft.route.pattern = {MatchKind::kExact, "/"};
    draft.route.path = "/";
    drafts_.insert(drafts_.begin(), std::move(draft));
  }

  void add_unheard_defaults() {
    const Location root{"/"};
    const auto heard = std::ranges::find(server_.entries, nullptr,
                                         [](const Entry& entry) { return entry.wish.rule; });
    for (const Wish& bid : server_.roots) {
      if (bid.backend != nullptr &&
          (heard == server_.entries.end() || heard->wish.ingress != bid.ingress)) {
        drafts_.push_back(draft_for(bid, root));
      }
    }
  }

  const Server& server_;
  bool has_certificate_;
  Actions& actions_;
  std::vector<Draft> drafts_;
};

}  // namespace

std::vector<Draft> server_routes(const Server& server, bool catch_all, bool has_certificate,
                                 Actions& actions) {
  return RouteLister(server, has_certificate, actions).run(catch_all);
}

}  // namespace minke::routes::nginx
