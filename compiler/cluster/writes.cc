#include "compiler/cluster/writes.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "runtime/base/hash.h"
#include "runtime/base/json.h"
#include "runtime/base/percent.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

constexpr size_t kMaxEventMessageBytes = 1024;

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

}  // namespace

Result<Patched> patch_status(ApiClient& client, const Key& object, std::string patch,
                             const std::stop_token& stop) {
  const std::string url =
      fmt::format("{}/{}/status?fieldManager=minke", object.resource->path(object.name_space),
                  percent_encode(object.name));
  const auto answer =
      client.call({"PATCH", url, "application/merge-patch+json", std::move(patch)}, stop);
  if (answer) return Patched::kDone;
  if (answer.error().cause == ApiError::Cause::kConflict ||
      answer.error().cause == ApiError::Cause::kNotFound)
    return Patched::kOutdated;
  return fail("{}", answer.error().message);
}

std::string Event::name() const {
  return "minke." + fingerprint(fmt::format("{}\n{}\n{}\n{}", object->uid, object->id(),
                                            finding->rule, event_message(*finding)));
}

Result<> create_event(ApiClient& client, const Event& event, const std::stop_token& stop) {
  const std::string url =
      fmt::format("/api/v1/namespaces/{}/events?fieldManager=minke", event_namespace(event));
  const auto answer =
      client.call({.method = "POST", .url = url, .body = json_text(event_json(event), -1)}, stop);
  if (answer || answer.error().cause == ApiError::Cause::kConflict) return {};
  return fail("{}", answer.error().message);
}

}  // namespace minke::cluster
