// Input: a rule's filters and a request. Whatever text the rule has, what the gateway sends keeps
// its lines and its framing, a redirect stays on its host, a rewrite stays in its prefix, and the
// proxy's edits are those that `explain` shows.
//
// It is steps with "~" before each. A step is a letter and its text:
//
//   S, A   The rule sets or adds a header: NAME:VALUE.
//   R      It removes one.
//   P, F   It replaces the prefix /a, or the full path.
//   O      It allows this origin.
//   H      The request has a header: NAME:VALUE.
//   T      It has this target.
#include <algorithm>

#include "compiler/controllers/gateway/own_action.h"
#include "fuzz/harness/target.h"
#include "runtime/http/envelope.h"
#include "runtime/model/apply.h"
#include "runtime/model/request_path.h"
#include "runtime/proxy/filters/field_editor.h"
#include "runtime/proxy/received_request.h"

namespace minke::fuzz {
namespace {

bool stays_in_line(std::string_view text) {
  return std::ranges::none_of(text, [](char c) { return c == '\r' || c == '\n' || c == '\0'; });
}

struct Script {
  explicit Script(std::string_view input) {
    for (const std::string_view step : split(input, '~')) {
      if (!step.empty()) read(step.front(), step.substr(1));
    }
    http::open_envelope(fields);
  }

  void read(char letter, std::string_view text) {
    const std::string_view name = text.substr(0, text.find(':'));
    const std::string_view value = text.substr(std::min(name.size() + 1, text.size()));
    if (letter == 'S') edits.request.set(name, std::string(value));
    if (letter == 'A') edits.request.add(name, std::string(value));
    if (letter == 'R') edits.request.remove(text);
    if (letter == 'P') edits.path = ReplacePrefix{true, std::string(text)};
    if (letter == 'F' && !text.empty()) edits.path = ReplacePath{std::string(text)};
    if (letter == 'O') cors.origins.emplace_back(text);
    if (letter == 'H' && http::is_token(name) && stays_in_line(value))
      fields.push_back({name, value, http::classify(name)});
    if (letter == 'T') target = text;
  }

  Edits edits;
  Cors cors{.methods = {"*"}, .headers = {"*"}};
  http::Fields fields;
  std::string_view target = "/a";
};

Headers as_headers(const http::Fields& fields) {
  Headers headers;
  for (const http::HeaderField& field : fields)
    headers.push_back({std::string(field.name), std::string(field.value)});
  return headers;
}

// Cookies are joined in their own way.
Headers without_cookies(Headers headers) {
  std::erase_if(headers, [](const Header& header) { return header.name == "cookie"; });
  return headers;
}

void check_edits(const HeaderEdits& edits, const http::Fields& before) {
  proxy::FieldEditor editor;
  http::Fields fields = before;
  editor.apply(edits, fields);
  for (const http::HeaderField& field : fields)
    require(http::is_token(field.name) && stays_in_line(field.value), "a header keeps to its line",
            field.value);
  require(without_cookies(HeaderEdits().applied_to(as_headers(fields))) ==
              without_cookies(edits.applied_to(as_headers(before))),
          "the proxy edits as explain does");
  const http::Envelope envelope = http::open_envelope(fields);
  require(!envelope.has_host && !envelope.chunked && !envelope.close && !envelope.malformed &&
              envelope.upgrade.empty() && envelope.length == http::kUnknownLength,
          "no edit frames a message");
}

void check_target(std::string_view target) {
  require(target.starts_with('/') && stays_in_line(target) && !target.contains(' '),
          "a target keeps to its line", target);
}

void check_forward(const Script& script, const MatchedRequest& request) {
  const Action action = gateway::as_minke_serves(forward_to(0, script.edits), 500);
  Applied applied;
  apply(action, 0, request, applied);
  if (!applied.backend) return;
  check_edits(std::get<Forward>(action).edits.request, script.fields);
  check_target(applied.target);
  require(stays_in_line(applied.host), "a host keeps to its line", applied.host);

  const auto* replace = std::get_if<ReplacePrefix>(&path_edit_of(action));
  if (replace == nullptr) return;
  const std::string folder = replace->prefix + "/";
  RequestPath prefix, sent;
  if (prefix.assign(folder) != PathFault::kNone) return;
  require(sent.assign(applied.target) == PathFault::kNone &&
              (std::string(sent.normal()) + "/").starts_with(prefix.normal()),
          "a rewrite stays in its prefix", applied.target);
}

void check_redirect(const Script& script, const MatchedRequest& request) {
  using Part = Template::Part;
  const Redirect redirect{
      .location = {{{.text = "https://"}, {Part::kHost}, {Part::kPath}, {Part::kQuery}}},
      .path = script.edits.path};
  Applied applied;
  apply(gateway::as_minke_serves(redirect, 500), 0, request, applied);
  if (applied.location.empty()) return;
  constexpr std::string_view kOrigin = "https://a.test";
  require(applied.location.starts_with(kOrigin), "a redirect stays on its host", applied.location);
  check_target(std::string_view(applied.location).substr(kOrigin.size()));
}

}  // namespace

void check_input(std::string_view input) {
  const Script script(input);
  const http::RequestHead head{
      .method = "OPTIONS", .target = script.target, .host = "a.test", .fields = script.fields};
  RequestPath path;
  if (http::refusal_for(head) != 0 || path.assign(head.target) != PathFault::kNone) return;
  if (path.normal() != "/a" && !path.normal().starts_with("/a/")) return;
  const MatchedRequest request{.host = head.host,
                               .normal_path = path.normal(),
                               .spelt_path = path.spelt(),
                               .query = path.query(),
                               .matched = 2};
  check_forward(script, request);
  check_redirect(script, request);
  check_edits(exclusive_cors_headers(script.cors, proxy::ReceivedRequest(head, false)), {});
}

}  // namespace minke::fuzz
