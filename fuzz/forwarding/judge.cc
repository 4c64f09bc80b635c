#include "fuzz/forwarding/judge.h"

#include <algorithm>

#include "fuzz/harness/target.h"

namespace minke::fuzz {
namespace {

bool asks_for(const Message& sent, const Request& request) {
  if (sent.method != request.method) return false;
  if (sent.target.starts_with('/'))
    return sent.target == request.target && sent.host == request.authority;
  return sent.target.contains("://" + request.authority) &&
         sent.target.ends_with(request.target.substr(1));
}

// In HTTP/2, a body of the stated length may be passed on before the end of its stream.
bool carries_body(const Message& sent, const Message& seen) {
  if (!seen.complete) return sent.body.starts_with(seen.body);
  if (sent.complete && sent.body == seen.body) return true;
  return sent.stream != 0 && sent.content_length() == seen.body.size() &&
         sent.body.starts_with(seen.body);
}

void check_fields(const Message& seen) {
  for (const char* name : {"keep-alive", "proxy-connection", "proxy-authorization", "forwarded"}) {
    require(seen.all(name).empty(), "a field for one hop goes no further", name);
  }
  require(seen.all("x-forwarded-for") == std::vector<std::string_view>{"192.0.2.100"},
          "a client cannot claim an address");
}

}  // namespace

void Judge::on_request_start(proxy::RequestRecord& record) {
  require(open_requests_.emplace(&record, routed_.size()).second, "a request starts once");
  routed_.push_back(
      {{std::string(record.method), false, std::string(record.host), std::string(record.target)}});
}

void Judge::on_try_send(proxy::RequestRecord& record, http::Fields& fields) {
  std::erase_if(fields, [](const http::HeaderField& field) {
    return equals_ignoring_case(field.name, kTryField);
  });
  try_number_ = std::to_string(tries_.size());
  fields.push_back({kTryField, try_number_});
  open_tries_[&record] = tries_.size();
  tries_.push_back({open_requests_.at(&record)});
}

void Judge::on_try_end(proxy::RequestRecord& record) {
  const auto open = open_tries_.extract(&record);
  if (!open) return;
  Try& attempt = tries_[open.mapped()];
  attempt.status = record.last_try.status;
  attempt.refused_answer = record.last_try.failure == proxy::Cause::kBadResponse &&
                           record.upstream_target.contains("sloppy") &&
                           !record.upstream_target.contains("tunnel") &&
                           record.last_try.version != http::Version::kHttp2;
}

void Judge::on_request_end(proxy::RequestRecord& record) {
  const auto open = open_requests_.extract(&record);
  require(!open.empty(), "a request ends once");
  Routed& routed = routed_[open.mapped()];
  routed.status = record.status;
  routed.cut_off =
      record.status != 502 && record.status == record.last_try.status &&
      (record.cause == proxy::Cause::kBackendReset || record.cause == proxy::Cause::kBadResponse);
}

void Judge::check(const Wire& client, bool scripted) {
  require(open_requests_.empty(), "every request ends once its peers have left");
  http2_ = client.sent.starts_with("PRI * HTTP/2");
  const Reading sent = http2_ ? read_http2(client.sent) : read_http1_requests(client.sent);
  for (const BackendWire& backend : dialled()) check_backend(backend, sent);
  require(scripted || std::ranges::none_of(dialled(), &BackendWire::reused_after_sloppy),
          "a connection is not used again after a sloppy response");
  for (const Try& attempt : tries_) {
    require(!attempt.refused_answer || scripted, "an answer that leaves no doubt is accepted");
    require(attempt.seen || attempt.status == 0 || scripted,
            "the backend saw the request that it answered");
  }
  check_responses(client.received, sent, scripted);
}

Judge::Try& Judge::try_of(const Message& message) {
  const auto number = parse_integer<size_t>(message.first(kTryField));
  require(number && *number < tries_.size(), "a backend sees only what was routed", message.target);
  return tries_[*number];
}

void Judge::check_backend(const BackendWire& backend, const Reading& sent) {
  const Reading reading = backend.requests();
  for (const Message& seen : reading.messages) {
    Try& attempt = try_of(seen);
    require(!std::exchange(attempt.seen, true), "a backend sees a try once", seen.target);
    const Request& request = routed_[attempt.routed].request;
    check_route(request, seen, backend.port);
    check_fields(seen);
    const auto is_source = [&](const Message& each) {
      return asks_for(each, request) && carries_body(each, seen);
    };
    require(
        http2_ ? std::ranges::any_of(sent.messages, is_source)
               : attempt.routed < sent.messages.size() && is_source(sent.messages[attempt.routed]),
        "a backend sees what the client sent, read strictly", sent.fault + "\n" + backend.received);
    if (attempt.status == 101 && routed_[attempt.routed].status == 101)
      return;  // The rest is a tunnel.
  }
  require(reading.fault.empty(), "a backend is sent strict HTTP",
          reading.fault + "\n" + backend.received);
}

void Judge::check_route(const Request& request, const Message& seen, uint16_t port) const {
  const Outcome outcome = explainer_.decide(request);
  require(outcome.upstream && outcome.backend->endpoints.front().port == port,
          "the route's backend is asked", request.url());
  const std::string& host =
      outcome.upstream->host.empty() ? outcome.backend->name : outcome.upstream->host;
  require(seen.method == request.method && seen.host == host &&
              seen.target == outcome.upstream->path + outcome.upstream->query,
          "a backend is asked for what was routed", seen.target);
}

void Judge::check_responses(std::string_view bytes, const Reading& sent, bool scripted) {
  std::vector<std::string> methods;
  methods.reserve(routed_.size());
  for (const Routed& routed : routed_) methods.push_back(routed.request.method);
  const Reading reading = http2_ ? read_http2(bytes) : read_http1_responses(bytes, methods);
  require(reading.fault.empty(), "a client is sent strict HTTP",
          reading.fault + "\n" + std::string(bytes));
  for (size_t i = 0; i < reading.messages.size(); ++i) {
    const Message& response = reading.messages[i];
    const bool may_be_whole =
        response.body.empty() || response.content_length() == response.body.size();
    require(http2_ || !response.complete || !routed_[i].cut_off || may_be_whole,
            "a cut-off response never looks complete", bytes);
    if (scripted || response.all(kTryField).empty()) continue;
    const size_t routed = try_of(response).routed;
    require(kAnswerBody.starts_with(response.body) &&
                (!response.complete || response.body == kAnswerBody ||
                 routed_[routed].request.method == "HEAD"),
            "a client gets the body that the backend sent", bytes);
    const auto asked = std::ranges::find(sent.messages, response.stream, &Message::stream);
    require(http2_ ? asked != sent.messages.end() && asks_for(*asked, routed_[routed].request)
                   : routed == i,
            "a response goes to its own request", bytes);
  }
}

}  // namespace minke::fuzz
