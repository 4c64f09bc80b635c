#include "runtime/observe/output/event.h"

#include <algorithm>
#include <array>

#include "runtime/base/text.h"

namespace minke::observe {
namespace {

bool is_credential(std::string_view parameter) {
  constexpr std::array<std::string_view, 8> kNames{
      "AWSAccessKeyId",       "Signature",        "sig",
      "X-Goog-Signature",     "X-Amz-Credential", "X-Amz-Signature",
      "X-Amz-Security-Token", "access_token"};
  return std::ranges::any_of(
      kNames, [&](std::string_view name) { return equals_ignoring_case(name, parameter); });
}

// A request with "user:password@" in it is refused, but it is still logged.
std::string_view without_user(std::string_view text) {
  if (text.starts_with('/') || !text.contains('@')) return text;
  const size_t at = text.rfind('@', text.find('?'));
  return at == text.npos ? text : text.substr(at + 1);
}

}  // namespace

template <typename Record>
void Event::assign_common(const Record& record) {
  const proxy::RouteLabel* route = record.route;
  object = route != nullptr ? route->object : std::string_view();
  backend = route != nullptr ? route->backend : std::string_view();
  listener = route != nullptr ? route->listener : std::string_view();
  share = route != nullptr ? route->share : std::string_view();
  client = record.client;
  tries = record.tries;
  last_try = record.last_try;
  cause = record.cause;
  request_bytes = record.request_bytes;
  response_bytes = record.response_bytes;
  start = record.start;
  end = record.end;
  own_text();
}

void Event::assign(Kind as, const proxy::RequestRecord& request, const TraceContext& context,
                   std::string_view state) {
  const bool is_try = as == Kind::kTry;
  const http::HeaderField* agent = is_try ? nullptr : http::find(request.fields, "user-agent");
  kind = as;
  method = request.method;
  host = is_try ? request.upstream_host : without_user(request.host);
  target = is_try ? request.upstream_target : without_user(request.target);
  user_agent = agent != nullptr ? agent->value : "";
  trace_state = state;
  route_path = request.match.path;
  conditions = request.match.conditions;
  location = request.location.substr(0, request.location.find('?'));
  version = request.version;
  tls = request.tls;
  peer = request.peer;
  status = request.status;
  response_start = request.response_start;
  trace = context;
  assign_common(request);
}

void Event::assign(const proxy::RelayRecord& relay) {
  kind = Kind::kRelay;
  method = target = user_agent = trace_state = route_path = conditions = location = "";
  response_start = {};
  trace = {};
  host = relay.route != nullptr ? relay.route->host : std::string_view();
  assign_common(relay);
}

void Event::own_text() {
  const std::array views{&method,     &host,    &target,   &user_agent, &trace_state, &object,
                         &route_path, &backend, &listener, &conditions, &share,       &location};
  size_t size = 0;
  for (std::string_view* view : views) {
    *view = view->substr(0, view == &target ? kMaxTargetBytes : kMaxTextBytes);
    size += view->size();
  }
  // With some room to spare, so that most later events fit.
  if (size > text_.size()) text_.resize(size + 128);
  char* next = text_.data();
  for (std::string_view* view : views) {
    *view = {next, view->empty() ? 0 : view->copy(next, view->size())};
    next += view->size();
  }
}

std::string Event::query() const {
  if (path().size() == target.size()) return "";
  std::string shown;
  for (const std::string_view parameter : split(target.substr(path().size() + 1), '&')) {
    const std::string_view name = parameter.substr(0, parameter.find('='));
    (is_credential(name) ? shown.append(name).append("=REDACTED") : shown.append(parameter)) += '&';
  }
  shown.pop_back();
  return shown;
}

}  // namespace minke::observe
