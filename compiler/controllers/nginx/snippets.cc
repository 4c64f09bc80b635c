#include "compiler/controllers/nginx/snippets.h"

#include <algorithm>
#include <array>

#include "compiler/controllers/nginx/directives.h"
#include "compiler/controllers/nginx/pcre.h"
#include "compiler/controllers/nginx/variables.h"
#include "compiler/objects/words.h"
#include "runtime/base/text.h"

namespace minke::nginx {
namespace {

using Stage = SnippetRoute::Stage;

bool edits_headers(const Directive& directive) {
  return has_word(
      "add_header more_set_headers more_clear_headers proxy_hide_header proxy_set_header "
      "grpc_set_header more_set_input_headers more_clear_input_headers",
      directive.name);
}

// It changes neither where a request goes, nor who answers it.
bool only_tunes(const Directive& directive) {
  constexpr std::array<std::string_view, 17> kFamilies = {
      "client_",       "gzip",       "brotli",        "keepalive_", "proxy_buffer", "proxy_busy_",
      "proxy_cookie_", "proxy_ssl_", "proxy_next_",   "sub_filter", "http2_",       "ssl_cipher",
      "ssl_session_",  "ssl_prefer", "opentelemetry", "real_ip_",   "log_"};
  if (directive.name.contains("_by_lua")) return false;
  return directive.name.ends_with("_timeout") ||
         has_word(
             "access_log error_log rewrite_log expires etag charset default_type server_tokens "
             "chunked_transfer_encoding large_client_header_buffers proxy_http_version "
             "proxy_request_buffering proxy_max_temp_file_size proxy_pass_header proxy_redirect "
             "proxy_ignore_headers proxy_cache_bypass proxy_no_cache auth_request_set "
             "set_real_ip_from ssl_protocols underscores_in_headers ignore_invalid_headers "
             "tcp_nodelay tcp_nopush sendfile",
             directive.name) ||
         std::ranges::any_of(
             kFamilies, [&](std::string_view start) { return directive.name.starts_with(start); });
}

// The controller's own variables choose the backend, its Host, and the redirect to https.
bool sets_own_variable(const Directive& directive) {
  if (directive.name != "set" || directive.arguments.empty()) return false;
  const std::string& name = directive.arguments[0];
  return !name.starts_with("$proxy_") && !name.starts_with("$pass_") &&
         !name.starts_with("$http_") && !name.contains("redirect") &&
         !has_word("$args $best_http_host $target", name);
}

bool keeps_course(const Directive& directive) {
  if (directive.name == "if") return std::ranges::all_of(directive.block, keeps_course);
  const bool sets_host = edits_headers(directive) && !directive.name.contains("clear") &&
                         !directive.arguments.empty() &&
                         to_lower(split(directive.arguments[0], ':')[0]) == "host";
  return (edits_headers(directive) && !sets_host) || only_tunes(directive) ||
         sets_own_variable(directive);
}

Unknown not_followed(std::string_view name, const Directive& directive) {
  return {
      fmt::format("{} has the directive {}, which minke cannot follow here", name, directive.name)};
}

// `return CODE [TEXT]`, `return CODE URL` or `return URL`.
Action returned_by(const Directive& directive, std::string_view name) {
  const std::vector<std::string>& words = directive.arguments;
  if (directive.name != "return" || words.empty() || words.size() > 2)
    return not_followed(name, directive);
  const auto code = parse_integer<uint16_t>(words[0]);
  const uint16_t status = code.value_or(302);
  const bool redirects = has_word("301 302 303 307 308", std::to_string(status));
  // 444 closes the connection, and the codes from 494 are nginx's own.
  if (status < 200 || status == 444 || (status >= 494 && status < 500) || status > 599)
    return not_followed(name, directive);
  if (!redirects || (code && words.size() == 1)) return Respond{status, std::string(name)};
  const std::string& url = words.back();
  if (!foreign_variable(url).empty() || highest_group(url) > 0)
    return not_followed(name, directive);
  return Redirect{
      .status = status,
      .location = location_template(url.starts_with('/') ? "$scheme://$host" + url : url),
      .reason = std::string(name)};
}

// Only ($VARIABLE = VALUE), for the method, the scheme or a header.
std::optional<Condition> condition_of(std::vector<std::string> words) {
  if (words.empty() || !words.front().starts_with('(') || !words.back().ends_with(')'))
    return std::nullopt;
  words.front().erase(0, 1);
  words.back().pop_back();
  std::erase(words, "");
  if (words.size() != 3 || words[1] != "=" || words[2].contains('$')) return std::nullopt;
  if (words[0] == "$request_method") return method_is({words[2]});
  if (words[0] == "$scheme" && has_word("http https", words[2])) return scheme_is(words[2]);
  if (!words[0].starts_with("$http_") || has_word("$http_host $http_cookie", words[0]))
    return std::nullopt;
  std::string header = words[0].substr(std::string_view("$http_").size());
  std::ranges::replace(header, '_', '-');
  return header_is(header, words[2]);
}

// For a directive that does not keep a request on its course.
EarlyAnswer answer_by(const Directive& directive, std::string_view name) {
  if (directive.name != "if") return {{}, returned_by(directive, name)};
  const std::optional<Condition> condition = condition_of(directive.arguments);
  if (!condition) return {{}, not_followed(name, directive)};
  return {{*condition},
          returned_by(*std::ranges::find_if_not(directive.block, keeps_course), name)};
}

void set_or_clear(std::string_view header, std::string_view value, HeaderEdits& edits) {
  if (value.empty()) return edits.remove(header);
  edits.set(header, std::string(value));
}

// An edit that depends on the response, by an option or a wildcard, is left out.
void add_header_edit(const Directive& directive, LocationSnippet& into) {
  const std::vector<std::string>& words = directive.arguments;
  const std::string& name = directive.name;
  if (words.empty() || words[0].starts_with('-')) return;
  if (name.starts_with("more_")) {
    for (const std::string_view line : words) {
      const size_t colon = std::min(line.find(':'), line.size());
      if (line.substr(0, colon).contains('*')) continue;
      set_or_clear(line.substr(0, colon), trim(line.substr(std::min(colon + 1, line.size()))),
                   name.contains("input") ? into.request : into.response);
    }
  } else if (name == "proxy_hide_header") {
    into.proxied_response.remove(words[0]);
  } else if (name == "add_header" && words.size() >= 2) {
    (words.size() == 3 ? into.response : into.proxied_response).add(words[0], words[1]);
  } else if (words.size() == 2) {
    set_or_clear(words[0], words[1], into.request);
  }
}

// nginx tries `return` and `if` in their order. Any other directive acts wherever it stands.
void follow_directives(const std::vector<Directive>& directives, std::string_view name,
                       LocationSnippet& into) {
  for (const Directive& directive : directives) {
    const bool is_answered = !into.answers.empty() && into.answers.back().when.empty();
    if (keeps_course(directive)) {
      if (edits_headers(directive)) add_header_edit(directive, into);
    } else if (directive.name == "deny" || directive.name == "allow") {
      const bool denies_all =
          directive.name == "deny" && directive.arguments == std::vector<std::string>{"all"};
      if (into.access) continue;
      into.access = denies_all ? Action(Respond{403, std::string(name)})
                               : Unknown{fmt::format("{} decides by the client's address", name)};
    } else if (!has_word("if return rewrite set", directive.name)) {
      into.answers = {{{}, not_followed(name, directive)}};
    } else if (!is_answered) {
      into.answers.push_back(answer_by(directive, name));
    }
  }
}

// nginx's regex, which may match anywhere in the path.
Route route_for_regex(const std::string& regex, bool ignores_case) {
  const std::string pattern = fmt::format(".*(?{}-s:{})", ignores_case ? "i" : "", respell(regex));
  if (Regex::compile(pattern)) return {.pattern = {MatchKind::kRegex, pattern}};
  return doubt_server(fmt::format("{} may match, and RE2 cannot read it", regex)).route;
}

SnippetRoute location_route(const Directive& location, std::string_view name) {
  std::string text = location.arguments.back();
  std::string modifier = location.arguments.size() == 2 ? location.arguments[0] : "";
  if (modifier.empty()) {
    modifier = text.substr(0, text.starts_with("~*") ? 2 : text.find_first_of("=~") == 0 ? 1 : 0);
    text.erase(0, modifier.size());
  }
  SnippetRoute made;
  if (modifier.starts_with('~')) {
    made = {Stage::kRegex, route_for_regex(text, modifier == "~*")};
  } else {
    made.stage = modifier == "="    ? Stage::kExact
                 : modifier == "^~" ? Stage::kFinalPrefix
                                    : Stage::kPrefix;
    made.route.pattern = {modifier == "=" ? MatchKind::kExact : MatchKind::kStringPrefix, text};
  }
  made.route.path = text;
  made.route.location = modifier.empty() ? text : modifier + " " + text;

  LocationSnippet body;
  follow_directives(location.block, name, body);
  const bool is_plain = body.answers.size() == 1 && body.answers[0].when.empty();
  made.action = is_plain ? body.answers[0].action
                : body.answers.empty() && body.access
                    ? *body.access
                    : Unknown{fmt::format("{} has a location that minke cannot follow", name)};
  return made;
}

SnippetRoute server_test(const Directive& directive, std::string_view name) {
  if (directive.name == "rewrite" && !directive.arguments.empty()) {
    SnippetRoute made{.route = route_for_regex(directive.arguments[0], /*ignores_case=*/false),
                      .action = not_followed(name, directive)};
    made.route.unknown = std::get<Unknown>(made.action).reason;
    made.route.location = "(rewrite " + directive.arguments[0] + ")";
    return made;
  }
  auto [when, action] = answer_by(directive, name);
  SnippetRoute made =
      doubt_server(std::get_if<Unknown>(&action) ? std::get<Unknown>(action).reason : "");
  made.route.conditions = std::move(when);
  made.action = std::move(action);
  return made;
}

}  // namespace

void follow_in_location(std::string_view text, std::string_view name, LocationSnippet& into) {
  if (const auto directives = parse_directives(text))
    return follow_directives(*directives, name, into);
  into.answers = {{{}, Unknown{fmt::format("minke cannot parse {}", name)}}};
}

ServerSnippet follow_in_server(std::string_view text, std::string_view name) {
  const auto directives = parse_directives(text);
  if (!directives) return {{doubt_server(fmt::format("minke cannot parse {}", name))}};
  ServerSnippet snippet;
  for (const Directive& directive : *directives) {
    if (directive.name == "location" && !directive.arguments.empty()) {
      // Only another directive can lead to a named location.
      if (!directive.arguments[0].starts_with('@'))
        snippet.routes.push_back(location_route(directive, name));
    } else if (has_word("if return rewrite", directive.name) && !keeps_course(directive)) {
      snippet.routes.push_back(server_test(directive, name));
    } else if (!keeps_course(directive)) {
      return {{doubt_server(not_followed(name, directive).reason)}};
    }
  }
  return snippet;
}

SnippetRoute doubt_server(const std::string& reason) {
  return {.route = {.pattern = {MatchKind::kStringPrefix, "/"},
                    .unknown = reason,
                    .path = "/",
                    .location = "(any)"},
          .action = Unknown{reason}};
}

std::string doubt_about(const LocationSnippet& snippet) {
  for (const EarlyAnswer& answer : snippet.answers) {
    if (const auto* unknown = std::get_if<Unknown>(&answer.action)) return unknown->reason;
  }
  const auto* unknown = snippet.access ? std::get_if<Unknown>(&*snippet.access) : nullptr;
  return unknown != nullptr ? unknown->reason : "";
}

std::string doubt_about(const ServerSnippet& snippet) {
  for (const SnippetRoute& one : snippet.routes) {
    if (!one.route.unknown.empty()) return one.route.unknown;
    if (const auto* unknown = std::get_if<Unknown>(&one.action)) return unknown->reason;
  }
  return "";
}

}  // namespace minke::nginx
