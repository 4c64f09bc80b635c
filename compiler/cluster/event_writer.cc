#include "compiler/cluster/event_writer.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <unordered_map>

#include "runtime/base/hash.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

constexpr size_t kMaxEventMessageBytes = 1024;
// One object with a thousand faults must not keep the others' events waiting.
constexpr size_t kMaxEventsPerObject = 20;

// "missing-service" gives "MissingService".
std::string event_reason(std::string_view rule) {
  std::string reason;
  for (const std::string_view word : split(rule, '-')) {
    const size_t start = reason.size();
    reason += word;
    if (!word.empty() && is_lower(word[0])) reason[start] -= 'a' - 'A';
  }
  return reason;
}

std::string event_message(const Finding& finding) {
  std::string message =
      finding.field.empty() ? finding.message : finding.field + ": " + finding.message;
  if (!finding.fix.empty()) message += "; fix: " + finding.fix;
  return printable(message).substr(0, kMaxEventMessageBytes);
}

struct Event {
  const manifest::Object* object = nullptr;
  const Finding* finding = nullptr;

  // Every replica gives a finding the same name, so the server keeps it once.
  std::string name() const {
    return "minke." + fingerprint(fmt::format("{}\n{}\n{}\n{}", object->uid, object->id(),
                                              finding->rule, event_message(*finding)));
  }
};

std::string event_namespace(const Event& event) {
  return event.object->name_space.empty() ? "default" : event.object->name_space;
}

Json event_json(const Event& event) {
  const manifest::Object& object = *event.object;
  const std::string now = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  return {{"apiVersion", "v1"},
          {"kind", "Event"},
          {"metadata", {{"name", event.name()}, {"namespace", event_namespace(event)}}},
          {"involvedObject",
           {{"apiVersion", object.api_version.value},
            {"kind", object.kind},
            {"namespace", object.name_space},
            {"name", object.name.value},
            {"uid", object.uid}}},
          {"type", event.finding->severity == Severity::kNote ? "Normal" : "Warning"},
          {"reason", event_reason(event.finding->rule)},
          {"message", event_message(*event.finding)},
          {"source", {{"component", "minke"}}},
          {"firstTimestamp", now},
          {"lastTimestamp", now},
          {"count", 1}};
}

// An event that another replica has created is no failure.
Result<> create_event(ApiClient& client, const Event& event, const std::stop_token& stop) {
  const std::string url =
      fmt::format("/api/v1/namespaces/{}/events?fieldManager=minke", event_namespace(event));
  const auto answer =
      client.call({.method = "POST", .url = url, .body = json_text(event_json(event), -1)}, stop);
  if (answer || answer.error().cause == ApiError::Cause::kConflict) return {};
  return fail("{}", answer.error().message);
}

}  // namespace

Batch EventWriter::write(const Served& served, const std::stop_token& stop) {
  std::unordered_map<std::string, const manifest::Object*> own;
  for (const ObjectStatus& status : served.report.objects) {
    if (!status.is_withdrawn) own.emplace(status.object->id(), status.object);
  }
  auto before = std::exchange(events_, {});
  Batch batch;
  std::vector<Event> due;
  std::map<std::pair<std::string_view, Severity>, size_t> counts;
  for (const Finding& finding : served.report.findings) {
    if (!own.contains(finding.object) ||
        ++counts[{finding.object, finding.severity}] > kMaxEventsPerObject)
      continue;
    const Event event{own.at(finding.object), &finding};
    const std::string name = event.name();
    events_.insert(before.extract(name));
    std::optional<Attempts>& attempts = events_.try_emplace(name, Attempts{}).first->second;
    if (!attempts || !batch.is_due(*attempts) || due.size() == kMaxBatch) continue;
    attempts->count_one();
    due.push_back(event);
  }
  batch.size = due.size();
  for (const Event& event : due) {
    const Result<> created = create_event(client_, event, stop);
    if (stop.stop_requested()) break;
    if (created) events_[event.name()].reset();
    if (!created && batch.failure.empty()) batch.failure = created.error();
  }
  return batch;
}

}  // namespace minke::cluster
