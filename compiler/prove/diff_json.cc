#include "compiler/prove/diff_json.h"

#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain_json.h"

namespace minke::prove {
namespace {

using Kind = Subject::Kind;

Json subject_json(const Subject& subject) {
  constexpr std::array kScopes = {"host",     "other-hosts",   "all-hosts",
                                  "tcp-port", "escaped-paths", "dotted-paths"};
  Json json;
  json["scope"] = kScopes[static_cast<size_t>(subject.kind)];
  json["host"] = subject.kind == Kind::kHost ? Json(subject.name) : Json();
  if (subject.kind == Kind::kTcpPort) json["port"] = parse_integer<int>(subject.name).value_or(0);
  return json;
}

Json doubt_json(const Table& before, const Table& after, const Subject& subject,
                const Doubt& doubt) {
  Json json = subject_json(subject);
  json["reason"] = doubt.reason;
  json["old_route"] = doubt.before ? route_json(before, *doubt.before) : Json();
  json["new_route"] = doubt.after ? route_json(after, *doubt.after) : Json();
  return json;
}

}  // namespace

Json change_json(const Table& before, const Table& after, const Subject& subject,
                 const Change& change) {
  const bool is_tcp = subject.kind == Kind::kTcpPort;
  Json json = subject_json(subject);
  json["example"]["method"] = is_tcp ? Json() : Json(change.example.method);
  json["example"]["url"] = is_tcp ? "tcp://:" + subject.name : change.example.url();
  if (!change.example.headers.empty())
    json["example"]["headers"] = request_json(change.example)["headers"];
  json["methods"] = change.all_but ? Json() : Json(change.methods);
  json["except_methods"] = change.all_but ? Json(change.methods) : Json::array();
  json["schemes"] = Json::array();
  if (change.over_http) json["schemes"].push_back("http");
  if (change.over_https) json["schemes"].push_back("https");
  json["cause"] = name_of(change.cause);
  json["old"] = outcome_json(before, change.before);
  json["new"] = outcome_json(after, change.after);
  return json;
}

Json diff_json(const Table& before, const Table& after, const Diff& diff) {
  Json changes = Json::array(), unproven = Json::array();
  for (const Subject& subject : diff.subjects) {
    for (const Change& change : subject.changes)
      changes.push_back(change_json(before, after, subject, change));
    for (const Doubt& doubt : subject.doubts)
      unproven.push_back(doubt_json(before, after, subject, doubt));
  }
  Json json;
  json["changes"] = std::move(changes);
  json["unproven"] = std::move(unproven);
  json["unchanged_hosts"] = diff.unchanged_hosts;
  json["other_hosts_unchanged"] = diff.other_hosts_unchanged;
  return json;
}

}  // namespace minke::prove
