#include "compiler/cluster/writes.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "runtime/base/hash.h"
#include "runtime/base/json.h"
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

Json event_json(const Event& event) {
  const manifest::Object& object = *event.object;
  const std::string now = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  return {{"apiVersion", "v1"},
          {"kind", "Event"},
          {"metadata",
           {{"name", event.name()},
            {"namespace", object.name_space.empty() ? "default" : object.name_space}}},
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

Json reference_to(const Key& key) {
  Json metadata = {{"name", key.name}};
  if (!key.name_space.empty()) metadata["namespace"] = key.name_space;
  return {{"apiVersion", key.resource->api_version()},
          {"kind", key.resource->kind},
          {"metadata", std::move(metadata)}};
}

// kubectl goes on past a failure, and prints a line for each.
std::string first_real_failure(Finished finished,
                               std::initializer_list<std::string_view> harmless) {
  if (finished.status == 0) return "";
  const std::string errors = std::exchange(finished.errors, {});
  bool excused = false;
  for (const std::string_view line : split(errors, '\n')) {
    if (std::ranges::any_of(harmless,
                            [&](std::string_view mark) { return line.starts_with(mark); })) {
      excused = true;
    } else if (!finished.errors.contains("Error from server")) {
      finished.errors.append(line).append("\n");
    }
  }
  return excused && !finished.errors.contains("rror") ? "" : error_from(finished).message;
}

}  // namespace

Result<> patch_statuses(const Kubectl& kubectl, std::span<const Key> objects,
                        const std::string& patch, const std::stop_token& stop) {
  std::string input;
  for (const Key& key : objects) input += json_text(reference_to(key), -1);
  const auto finished = kubectl.run({"patch", "-f", "-", "--subresource=status", "--type=merge",
                                     "--field-manager=minke", "-p", patch},
                                    {.input = input, .stop = stop});
  if (!finished) return fail(finished);
  const std::string failure = first_real_failure(
      *finished, {"Error from server (Conflict)", "Error from server (NotFound)"});
  return failure.empty() ? Result<>() : fail("{}", failure);
}

std::string Event::name() const {
  return "minke." + fingerprint(fmt::format("{}\n{}\n{}\n{}", object->uid, object->id(),
                                            finding->rule, event_message(*finding)));
}

Created create_events(const Kubectl& kubectl, std::span<const Event> events,
                      const std::stop_token& stop) {
  std::string input;
  for (const Event& event : events) input += json_text(event_json(event), -1);
  const auto finished =
      kubectl.run({"create", "-f", "-", "--validate=false", "--field-manager=minke", "-o", "name"},
                  {.input = input, .stop = stop});
  if (!finished) return {.failure = finished.error()};
  Created created{.failure = first_real_failure(*finished, {"Error from server (AlreadyExists)"})};
  for (const Event& event : events) {
    std::string name = event.name();
    if (finished->output.contains(name) || finished->errors.contains(name + "\" already exists")) {
      created.names.push_back(std::move(name));
    }
  }
  return created;
}

}  // namespace minke::cluster
