#include "compiler/cluster/write_back.h"

#include <unordered_map>

#include "runtime/base/json.h"
#include "runtime/base/log.h"

namespace minke::cluster {
namespace {

// After so many writes, the plan is made afresh.
constexpr size_t kMaxBatch = 50;
// One object with a thousand faults must not keep the others' events waiting.
constexpr size_t kMaxEventsPerObject = 20;
constexpr std::chrono::minutes kForgetAttemptsAfter{10};

Json member(const Json& value, const char* key) {
  return value.contains(key) ? value[key] : Json();
}

Json parse_or_null(std::string_view text) { return text.empty() ? Json() : Json::parse(text); }

std::vector<std::string> addresses_of_service(const Stored& service) {
  const Json spec = member(Json::parse(service.source->text()), "spec");
  std::vector<std::string> addresses;
  const auto add = [&](const Json& address) {
    if (address.is_string() && address != "None" && !address.get<std::string>().empty())
      addresses.push_back(address.get<std::string>());
  };
  for (const Json& entry :
       member(member(parse_or_null(service.status), "loadBalancer"), "ingress")) {
    add(member(entry, entry.contains("ip") ? "ip" : "hostname"));
  }
  for (const Json& address : member(spec, "externalIPs")) add(address);
  add(member(spec, "externalName"));
  if (addresses.empty() && member(spec, "type") != "LoadBalancer") add(member(spec, "clusterIP"));
  return addresses;
}

int64_t milliseconds_since_1970() {
  return std::chrono::duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace

WriteBack::WriteBack(ApiClient& client, const Mirror& mirror, AddressOptions options)
    : client_(client),
      mirror_(mirror),
      options_(std::move(options)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void WriteBack::update(std::shared_ptr<const Served> served) {
  const std::scoped_lock lock(mutex_);
  next_ = std::move(served);
  updated_.notify_one();
}

void WriteBack::run(const std::stop_token& stop) {
  std::shared_ptr<const Served> served;
  while (!stop.stop_requested()) {
    next_due_ = Clock::now() + std::chrono::hours(1);
    // Events first: whoever sees a bad status can then find its reason.
    const bool wrote_events = served && write_events(*served, stop);
    const bool wrote_statuses = served && write_statuses(*served, stop);
    std::unique_lock lock(mutex_);
    if (!wrote_events && !wrote_statuses)
      updated_.wait_until(lock, stop, next_due_, [&] { return next_ != nullptr; });
    if (next_) served = std::exchange(next_, nullptr);
  }
}

bool WriteBack::is_due(const Attempts& attempts) {
  next_due_ = std::min(next_due_, attempts.not_before);
  return attempts.not_before <= Clock::now();
}

bool WriteBack::write_events(const Served& served, const std::stop_token& stop) {
  std::unordered_map<std::string, const manifest::Object*> own;
  for (const ObjectStatus& status : served.report.objects) {
    if (!status.is_withdrawn) own.emplace(status.object->id(), status.object);
  }
  auto before = std::exchange(events_, {});
  std::vector<Event> batch;
  std::map<std::pair<std::string_view, Severity>, size_t> counts;
  for (const Finding& finding : served.report.findings) {
    if (!own.contains(finding.object) ||
        ++counts[{finding.object, finding.severity}] > kMaxEventsPerObject)
      continue;
    const Event event{own.at(finding.object), &finding};
    const std::string name = event.name();
    events_.insert(before.extract(name));
    std::optional<Attempts>& attempts = events_.try_emplace(name, Attempts{}).first->second;
    if (!attempts || !is_due(*attempts) || batch.size() == kMaxBatch) continue;
    attempts->not_before = Clock::now() + attempts->backoff.next();
    batch.push_back(event);
  }
  if (batch.empty()) return false;
  std::string failure;
  for (const Event& event : batch) {
    const Result<> created = create_event(client_, event, stop);
    if (stop.stop_requested()) return true;
    if (created) events_[event.name()].reset();
    if (!created && failure.empty()) failure = created.error();
  }
  report("events", failure);
  return true;
}

bool WriteBack::write_statuses(const Served& served, const std::stop_token& stop) {
  std::vector<Patch> patches = plan_patches(served);
  if (patches.empty()) return false;
  std::string failure;
  for (auto& [object, patch] : patches) {
    const Result<Patched> patched = patch_status(client_, object->key, std::move(patch), stop);
    if (stop.stop_requested()) return true;
    if (!patched && failure.empty()) failure = patched.error();
    Memory& memory = memories_.at(object->key);
    memory.lost_at = patched == Patched::kOutdated ? object->version : "";
    Attempts& attempts = memory.attempts;
    if (Clock::now() > attempts.not_before + kForgetAttemptsAfter) attempts.backoff.reset();
    attempts.not_before = Clock::now() + attempts.backoff.next();
  }
  report("status", failure);
  return true;
}

// At most one batch.
std::vector<WriteBack::Patch> WriteBack::plan_patches(const Served& served) {
  const std::vector<std::string> addresses = addresses_for(served.build->table);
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
    if (!patch.empty() && (has_caught_up || is_due(memory.attempts)))
      patches.push_back({stored, std::move(patch)});
  }
  return patches;
}

// Empty if the status is as it should be.
std::string WriteBack::patch_for(const ObjectStatus& status, const Stored& stored,
                                 std::span<const std::string> addresses, Memory& memory) {
  const Json present = parse_or_null(stored.status);
  Json fields = status.fields(addresses);
  const std::string wanted =
      fmt::format("{} {} {}", status.object->uid, status.stamp ? status.stamp->compiled : 0,
                  json_text(fields, -1));
  if (std::exchange(memory.wanted, wanted) != wanted) memory.attempts = {};
  if (status.merge) fields = status.merge(std::move(fields), present);
  bool differs = false;
  for (const auto& [key, value] : fields.items())
    differs |= SortedJson(member(present, key.c_str())) != SortedJson(value);
  const auto if_unchanged = [&] {
    return json_text({{"metadata", {{"resourceVersion", stored.version}}}, {"status", fields}}, -1);
  };
  if (!status.stamp && !differs) return "";
  if (!status.stamp) return status.merge ? if_unchanged() : Json{{"status", fields}}.dump();

  const Json updated = member(present, "updatedAt");
  const int64_t updated_at = updated.is_number_integer() ? updated.get<int64_t>() : 0;
  const uint64_t compiled = status.problem.empty() ? status.stamp->compiled : 0;
  if (memory.compiled && memory.compiled != compiled) memory.outdated = updated_at;
  memory.compiled = compiled;
  if (!differs && updated_at != 0 && memory.outdated != updated_at) return "";
  fields["updatedAt"] =
      std::max({milliseconds_since_1970(), updated_at + 1, status.stamp->created_at});
  return if_unchanged();
}

std::vector<std::string> WriteBack::addresses_for(const Table& table) const {
  std::vector<std::string> addresses = options_.addresses;
  if (options_.service) {
    const auto service = mirror_.find(*options_.service);
    if (service) std::ranges::move(addresses_of_service(*service), std::back_inserter(addresses));
  } else if (addresses.empty() && !table.address.empty()) {
    addresses.push_back(table.address);
  }
  return addresses;
}

void WriteBack::report(std::string_view what, const std::string& failure) {
  if (std::exchange(last_failures_[what], failure) != failure && !failure.empty()) {
    log::warning("cannot write {}: {}; will try again", what, failure);
  }
}

}  // namespace minke::cluster
