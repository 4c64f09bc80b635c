#include "compiler/cluster/status_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <string_view>
#include <tuple>

#include "runtime/base/json.h"
#include "runtime/base/percent.h"

namespace minke::cluster {
namespace {

constexpr std::chrono::minutes kForgetAttemptsAfter{10};

enum class Patched { kDone, kOutdated };  // The second: the object has changed or gone.

// Applies a merge patch.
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

int64_t milliseconds_since_1970() {
  return std::chrono::duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace

bool concerns_status(const std::set<Key>& changed, const StatusReport& report,
                     const AddressOptions& options) {
  using Name = std::tuple<std::string_view, std::string_view, std::string_view>;
  const auto name_of = [](const ObjectStatus& status) {
    return Name(status.object->kind, status.object->name_space, status.object->name.value);
  };
  return std::ranges::any_of(changed, [&](const Key& key) {
    const Name name(key.resource->kind, key.name_space, key.name);
    return key == options.service || std::ranges::binary_search(report.objects, name, {}, name_of);
  });
}

Batch StatusWriter::write(const Served& served, const std::stop_token& stop) {
  Batch batch;
  std::vector<Patch> patches = plan_patches(served, batch);
  batch.size = patches.size();
  for (auto& [object, patch] : patches) {
    const Result<Patched> patched = patch_status(client_, object->key, std::move(patch), stop);
    if (stop.stop_requested()) break;
    if (!patched && batch.failure.empty()) batch.failure = patched.error();
    Memory& memory = memories_.at(object->key);
    memory.lost_at = patched == Patched::kOutdated ? object->version : "";
    Attempts& attempts = memory.attempts;
    if (Clock::now() > attempts.not_before + kForgetAttemptsAfter) attempts.backoff.reset();
    attempts.count_one();
  }
  return batch;
}

std::vector<StatusWriter::Patch> StatusWriter::plan_patches(const Served& served, Batch& batch) {
  const std::vector<std::string> addresses =
      published_addresses(options_, mirror_, served.build->table);
  auto before = std::exchange(memories_, {});
  std::vector<const ObjectStatus*> statuses;
  statuses.reserve(served.report.objects.size());
  for (const ObjectStatus& status : served.report.objects) {
    memories_.insert(before.extract(key_of(*status.object)));
    statuses.push_back(&status);
  }
  // Replicas that each pick at random share the work.
  std::ranges::shuffle(statuses, std::mt19937(std::random_device()()));
  std::vector<Patch> patches;
  for (const ObjectStatus* status : statuses) {
    if (patches.size() == kMaxBatch) break;
    const Key key = key_of(*status->object);
    // If it has changed since the build, it may no longer be ours. The next build will tell.
    const auto stored = mirror_.find(key);
    if (!stored || stored->source != status->object->source) continue;
    if (status->is_withdrawn && stored->status.empty()) continue;
    Memory& memory = memories_[key];
    std::string patch = patch_for(*status, *stored, addresses, memory);
    // A write that only came second is repeated as soon as the first one is seen.
    const bool has_caught_up = !memory.lost_at.empty() && memory.lost_at != stored->version;
    if (!patch.empty() && (has_caught_up || batch.is_due(memory.attempts)))
      patches.push_back({stored, std::move(patch)});
  }
  return patches;
}

// Empty if the status is as it should be.
std::string StatusWriter::patch_for(const ObjectStatus& status, const Stored& stored,
                                    std::span<const std::string> addresses, Memory& memory) {
  const Json present = stored.status.empty() ? Json() : Json::parse(stored.status);
  const auto present_value = [&](const std::string& key) {
    return present.contains(key) ? present[key] : Json();
  };
  Json fields = status.fields(addresses);
  const std::string wanted =
      fmt::format("{} {} {}", status.object->uid, status.stamp ? status.stamp->compiled : 0,
                  json_text(fields, -1));
  if (std::exchange(memory.wanted, wanted) != wanted) memory.attempts = {};
  if (status.merge) fields = status.merge(std::move(fields), present);
  bool differs = false;
  for (const auto& [key, value] : fields.items())
    differs |= SortedJson(present_value(key)) != SortedJson(value);
  const auto if_unchanged = [&] {
    return json_text({{"metadata", {{"resourceVersion", stored.version}}}, {"status", fields}}, -1);
  };
  if (!status.stamp && !differs) return "";
  if (!status.stamp) return status.merge ? if_unchanged() : Json{{"status", fields}}.dump();

  const Json updated = present_value("updatedAt");
  const int64_t updated_at = updated.is_number_integer() ? updated.get<int64_t>() : 0;
  const uint64_t compiled = status.problem.empty() ? status.stamp->compiled : 0;
  if (memory.compiled && memory.compiled != compiled) memory.outdated = updated_at;
  memory.compiled = compiled;
  if (!differs && updated_at != 0 && memory.outdated != updated_at) return "";
  fields["updatedAt"] =
      std::max({milliseconds_since_1970(), updated_at + 1, status.stamp->created_at});
  return if_unchanged();
}

}  // namespace minke::cluster
