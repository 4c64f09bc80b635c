#include "compiler/cluster/sync.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

#include "compiler/cluster/pace.h"
#include "runtime/base/log.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

// How often files are checked, and a failed write is tried again.
constexpr std::chrono::seconds kRepairInterval{2};

// Of all threads, since a build uses several.
Duration cpu_time() { return Duration(std::clock() / (CLOCKS_PER_SEC / 1000)); }

std::vector<Listing> listings_of_table(const SyncOptions& options) {
  Scope scope{.namespaces = options.build.selection.namespaces,
              .secrets = !options.tls_folder.empty()};
  const std::string& parent = options.build.selection.parent;
  if (parent.empty()) {
    scope.backends_everywhere = options.build.table.allow_cross_namespace;
    return listings_for(scope);
  }
  if (!scope.namespaces.empty()) scope.namespaces.push_back(parent.substr(0, parent.find('/')));
  return listings_for_gateway(scope);
}

std::vector<Listing> listings_to_follow(const SyncOptions& options) {
  std::vector<Listing> listings = listings_of_table(options);
  const std::optional<Key>& service = options.address.service;
  const auto covers_service = [&](const Listing& listing) {
    return listing.resource == service->resource &&
           (listing.name_space.empty() || listing.name_space == service->name_space);
  };
  if (service && std::ranges::none_of(listings, covers_service))
    listings.push_back({service->resource, service->name_space});
  return listings;
}

// A wrong name would be waited for in vain.
Result<> check_parent_name(const std::string& parent) {
  const auto parts = split(parent, '/');
  if (parent.empty() ||
      (parts.size() == 2 && is_namespace_name(parts[0]) && is_object_name(parts[1])))
    return {};
  return fail("--parent: \"{}\" is not NAMESPACE/NAME", parent);
}

Result<> check_output(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored))
    return fail("cannot write {}: it is not a regular file", path);
  const fs::path folder = fs::path(path).parent_path() / ".";
  if (::access(folder.c_str(), W_OK) != 0) return fail("cannot write {}: {}", path, errno_text());
  return {};
}

}  // namespace

Result<std::unique_ptr<Sync>> Sync::start(SyncOptions options) {
  if (const Result<> named = check_parent_name(options.build.selection.parent); !named)
    return fail(named);
  for (const Listing& listing : listings_to_follow(options)) {
    if (!listing.name_space.empty() && !is_namespace_name(listing.name_space)) {
      return fail("\"{}\" cannot be the name of a namespace", listing.name_space);
    }
  }
  auto client = std::make_unique<ApiClient>(options.kubectl);
  Result<> usable = check_output(options.publish.path);
  if (usable) usable = client->check_setup();
  if (!usable) return fail(usable);
  std::optional<SecretFolder> secrets;
  if (!options.tls_folder.empty()) {
    auto opened = SecretFolder::open(options.tls_folder);
    if (!opened) return fail(opened);
    secrets = std::move(*opened);
  }
  return std::make_unique<Sync>(std::move(options), std::move(client), std::move(secrets));
}

Sync::Sync(SyncOptions options, std::unique_ptr<ApiClient> client,
           std::optional<SecretFolder> secrets)
    : options_(std::move(options)),
      listings_(listings_to_follow(options_)),
      client_(std::move(client)),
      mirror_(listings_.size()),
      discovery_(*client_),
      secrets_(std::move(secrets)),
      builder_(mirror_, options_.build, secrets_.has_value()),
      publisher_(options_.publish) {
  if (const std::optional<Key>& service = options_.address.service)
    builder_.depend_on({"Service", service->name_space, service->name});
  log::info("following the cluster; {} is written once every kind is listed",
            options_.publish.path);
  if (options_.write_back) write_back_.emplace(*client_, mirror_, options_.address);
  std::map<const Resource*, std::vector<Listing>> by_kind;
  for (const Listing& listing : listings_) by_kind[listing.resource].push_back(listing);
  for (auto& [resource, listings] : by_kind)
    followers_.emplace_back(std::move(listings), *client_, discovery_, mirror_);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Sync::run(const std::stop_token& stop) {
  Pace pace;
  while (!stop.stop_requested()) {
    const Changes changes =
        mirror_.take_changes(pace.is_in_burst() ? Duration(0) : kRepairInterval, stop);
    const Clock::time_point start = Clock::now();
    const Duration cpu_before = cpu_time();
    const bool worked = follow(changes);
    if (build_ && Clock::now() >= next_repair_) repair();
    // A route's Service may be a moment behind it, which is worth no status and no event.
    const bool has_settled = !worked || pace.is_at_slowest();
    // A status says what is served, so it waits for the artifact.
    if (has_settled && is_published_ && (!served_ || served_->build != build_)) {
      report();
    } else if (served_ && write_back_ &&
               concerns_status(changes.statuses, served_->report, options_.address)) {
      write_back_->update(served_);
    }
    if (worked) {
      const auto elapsed = std::chrono::ceil<Duration>(Clock::now() - start);
      pause_for(pace.pause_after(elapsed, cpu_time() - cpu_before), stop);
    } else {
      pace.end_burst();
    }
  }
}

// Whether the changes made any work.
bool Sync::follow(const Changes& changes) {
  Result<Update> update = builder_.apply(changes);
  if (!update) {
    log::error("{}", update.error());
  } else if (update->build && update->build->refused) {
    log_news(update->build->findings, update->build->notes);
    log::error("{} stays as it is, because of these errors", options_.publish.path);
  } else if (update->build) {
    // The old build is freed only once the new one is published.
    const auto old = std::exchange(build_, std::move(update->build));
    publish_with_secrets();
  } else if (publisher_.set_addresses(std::move(update->addresses))) {
    if (const Result<> published = publish(); !published) log_failure(published);
  } else {
    return false;
  }
  return true;
}

Result<> Sync::publish() {
  Result<> published = publisher_.publish({build_, &build_->table});
  is_published_ = published.has_value();
  return published;
}

// A Secret that cannot be written holds no route back.
void Sync::publish_with_secrets() {
  const NamedSecrets named =
      secrets_ ? secrets_named_by(build_->table, *build_->catalog) : NamedSecrets();
  Result<> outcome = secrets_ ? secrets_->add(named) : Result<>();
  if (const Result<> published = publish(); !published) outcome = published;
  if (is_published_ && secrets_) {
    if (auto removed = secrets_->remove_all_but(named); !removed) outcome = removed;
  }
  log_failure(outcome);
}

void Sync::repair() {
  if (secrets_) secrets_->distrust_files();
  publish_with_secrets();
  next_repair_ = Clock::now() + kRepairInterval;
}

void Sync::log_failure(const Result<>& outcome) {
  const std::string failure = outcome ? "" : outcome.error();
  if (std::exchange(last_failure_, failure) != failure && !outcome)
    log::error("{}; will try again", failure);
}

void Sync::report() {
  const StatusOptions use{.awaits_address = options_.address.service.has_value()};
  served_ =
      std::make_shared<const Served>(Served{build_, report_status(*build_, options_.build, use)});
  if (write_back_) write_back_->update(served_);
  std::vector<Finding> findings = served_->report.findings;
  findings.insert(findings.end(), builder_.unreadable().begin(), builder_.unreadable().end());
  std::vector<std::string> notes = build_->notes;
  if (const std::string& claim = options_.build.selection.claim;
      !claim.empty() && build_->catalog->claim(claim) == nullptr) {
    notes.push_back(fmt::format("the cluster has no Claim {}", claim));
  }
  if (const std::optional<Key>& service = options_.address.service;
      service && !mirror_.find(*service)) {
    notes.push_back(fmt::format("the Service {}/{} of --publish-service does not exist",
                                service->name_space, service->name));
  }
  log_news(findings, notes);
}

void Sync::log_news(const std::vector<Finding>& findings, const std::vector<std::string>& notes) {
  const std::set<std::string> before = std::exchange(logged_, {});
  const auto log_once = [&](std::string_view level, const std::string& line) {
    if (logged_.insert(line).second && !before.contains(line)) log::write(level, line);
  };
  for (const Finding& finding : findings) {
    const std::string& subject =
        finding.object.empty() && finding.source ? finding.source->name() : finding.object;
    log_once(finding.severity == Severity::kNote ? "info" : severity_name(finding.severity),
             fmt::format("{}{}{}: {} [{}]", subject, finding.field.empty() ? "" : " ",
                         finding.field, finding.message, finding.rule));
  }
  for (const std::string& note : notes) log_once("info", note);
}

}  // namespace minke::cluster
