#include "compiler/cluster/api.h"

#include <random>

#include "runtime/base/json.h"
#include "runtime/base/limits.h"
#include "runtime/base/percent.h"

namespace minke::cluster {
namespace {

using Cause = ApiError::Cause;

constexpr int kPageSize = 500;
constexpr int kListAttempts = 3;
constexpr int kShortestWatchSeconds = 300;
constexpr int kWatchGraceSeconds = 30;

std::unexpected<ApiError> cannot(std::string_view verb, const Listing& listing,
                                 const ApiError& error) {
  if (error.cause == Cause::kSetup) return std::unexpected(error);
  const std::string permission =
      fmt::format(" without the permission \"{}\" on {}", verb, listing.resource->full_name());
  return api_failure(fmt::format("cannot {} {}{}: {}", verb, listing.describe(),
                                 error.cause == Cause::kForbidden ? permission : "", error.message),
                     error.cause);
}

// A JSON object that has a list under `key`. Go writes an empty list as null.
Answer<SortedJson> get_listed(ApiClient& client, const std::string& url, const char* key,
                              const std::stop_token& stop) {
  const auto body = client.call({.url = url}, stop);
  if (!body) return std::unexpected(body.error());
  SortedJson value = SortedJson::parse(*body, nullptr, /*allow_exceptions=*/false);
  if (value.contains(key) && (value[key].is_array() || value[key].is_null())) return value;
  return api_failure("the answer is not a list in JSON");
}

Answer<Listed> list_pages(ApiClient& client, const Listing& listing, const std::stop_token& stop) {
  Listed listed;
  std::string token;
  do {
    const std::string query = fmt::format("limit={}{}{}", kPageSize,
                                          token.empty() ? "" : "&continue=", percent_encode(token));
    auto page = get_listed(client, listing.url(query), "items", stop);
    if (!page) return std::unexpected(page.error());
    for (SortedJson& item : (*page)["items"]) {
      if (!listing.keeps(string_at(item, "/metadata/namespace"))) continue;
      auto stored = to_stored(listing, std::move(item));
      if (!stored) return api_failure("an item of the answer has no name");
      if (stored->source) listed.objects.push_back(std::move(*stored));
    }
    listed.version = string_at(*page, "/metadata/resourceVersion");
    token = string_at(*page, "/metadata/continue");
  } while (!token.empty());
  return listed;
}

// Permissions are checked first, so a kind that does not exist may be forbidden too.
bool lacks_definition(ApiClient& client, const Resource& resource, Cause cause,
                      const std::stop_token& stop) {
  if (!resource.is_crd || cause != Cause::kForbidden)
    return resource.is_crd && cause == Cause::kNotFound;
  const auto served = list_plurals(client, resource, stop);
  return served && !served->contains(std::string(resource.plural));
}

Answer<WatchEvent> read_event(const Listing& listing, std::string_view line) {
  // Only a new list can tell what such an event said.
  const auto unreadable = api_failure("an event cannot be read", Cause::kExpired);
  SortedJson event = SortedJson::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!event.contains("object") || !event["object"].is_object()) return unreadable;
  SortedJson& object = event["object"];
  const std::string type = string_at(event, "/type");
  if (type == "ERROR") {
    const SortedJson code = object["code"];
    return std::unexpected(
        error_from_status(object, code.is_number_integer() ? code.get<int>() : 500));
  }
  WatchEvent read{.version = string_at(object, "/metadata/resourceVersion")};
  if (type == "BOOKMARK" || !listing.keeps(string_at(object, "/metadata/namespace"))) return read;
  read.object = to_stored(listing, std::move(object));
  if (!read.object) return unreadable;
  if (type == "DELETED") read.object->source = nullptr;
  return read;
}

}  // namespace

Answer<Listed> list(ApiClient& client, const Listing& listing, const std::stop_token& stop) {
  auto listed = list_pages(client, listing, stop);
  for (int attempt = 1;
       !listed && listed.error().cause == Cause::kExpired && attempt < kListAttempts; ++attempt) {
    listed = list_pages(client, listing, stop);
  }
  if (listed) return listed;
  if (lacks_definition(client, *listing.resource, listed.error().cause, stop))
    return Listed{.installed = false};
  return cannot("list", listing, listed.error());
}

Answer<Listed> list_any_version(ApiClient& client, Listing& listing, const std::stop_token& stop) {
  for (const Resource* version : listing.resource->versions()) {
    listing.resource = version;
    if (auto listed = list(client, listing, stop); !listed || listed->installed) return listed;
  }
  return Listed{.installed = false};
}

Answer<Watch> Watch::start(ApiClient& client, const Listing& listing, std::string_view version,
                           const std::stop_token& stop) {
  // Random, so that watches do not all end at once.
  const auto seconds = kShortestWatchSeconds + std::random_device()() % kShortestWatchSeconds;
  const std::string query =
      fmt::format("watch=1&resourceVersion={}&allowWatchBookmarks=true&timeoutSeconds={}",
                  percent_encode(version), seconds);
  Answer<ApiResponse> response = client.send({.url = listing.url(query)}, stop);
  if (!response) return cannot("watch", listing, response.error());
  return Watch(listing, std::move(*response),
               Clock::now() + std::chrono::seconds(seconds + kWatchGraceSeconds));
}

Answer<bool> Watch::read(const std::function<void(WatchEvent)>& take) {
  if (Clock::now() >= deadline_)
    return cannot("watch", *listing_, {.message = "the server did not end the watch in time"});
  size_t start = 0, searched = unread_.size();
  const Answer<bool> more = response_.read(unread_);
  if (!more) return cannot("watch", *listing_, more.error());
  for (size_t end; (end = unread_.find('\n', searched)) != std::string::npos;
       start = searched = end + 1) {
    if (end == start) continue;
    Answer<WatchEvent> event =
        read_event(*listing_, std::string_view(unread_).substr(start, end - start));
    if (!event) return cannot("watch", *listing_, event.error());
    take(std::move(*event));
  }
  if (start > 0) unread_ = unread_.substr(start);
  if (unread_.size() <= kMaxInputBytes) return more;
  return cannot("watch", *listing_, {Cause::kExpired, "an event is too long"});
}

Answer<std::set<std::string>> list_plurals(ApiClient& client, const Resource& resource,
                                           const std::stop_token& stop) {
  const auto kinds = list_kinds(client, resource, stop);
  if (!kinds) return std::unexpected(kinds.error());
  std::set<std::string> plurals;
  for (const auto& [plural, kind] : *kinds) plurals.insert(plural);
  return plurals;
}

Answer<std::map<std::string, std::string>> list_kinds(ApiClient& client, const Resource& resource,
                                                      const std::stop_token& stop) {
  std::map<std::string, std::string> kinds;
  const auto answer = get_listed(client, resource.group_path(), "resources", stop);
  if (!answer && answer.error().cause == Cause::kNotFound) return kinds;
  if (!answer) return std::unexpected(answer.error());
  for (const SortedJson& served : (*answer)["resources"]) {
    const std::string plural = string_at(served, "/name");
    if (is_object_name(plural)) kinds[plural] = string_at(served, "/kind");
  }
  return kinds;
}

Answer<std::set<std::string>> list_groups(ApiClient& client, const std::stop_token& stop) {
  const auto answer = get_listed(client, "/apis", "groups", stop);
  if (!answer) return std::unexpected(answer.error());
  std::set<std::string> names;
  for (const SortedJson& group : (*answer)["groups"]) names.insert(string_at(group, "/name"));
  return names;
}

}  // namespace minke::cluster
