#include "compiler/cluster/api.h"

#include <random>

#include "runtime/base/json.h"
#include "runtime/base/limits.h"

namespace minke::cluster {
namespace {

using Cause = ApiError::Cause;

constexpr int kPageSize = 500;
constexpr int kListAttempts = 3;
constexpr int kShortestWatchSeconds = 300;
constexpr int kWatchGraceSeconds = 30;

std::unexpected<ApiError> failure(Cause cause, std::string message) {
  return std::unexpected(ApiError{cause, std::move(message)});
}

std::unexpected<ApiError> cannot(std::string_view verb, const Listing& listing,
                                 const ApiError& error) {
  if (error.cause == Cause::kSetup) return std::unexpected(error);
  const std::string permission =
      fmt::format(" without the permission \"{}\" on {}", verb, listing.resource->full_name());
  return failure(error.cause,
                 fmt::format("cannot {} {}{}: {}", verb, listing.describe(),
                             error.cause == Cause::kForbidden ? permission : "", error.message));
}

// A JSON object that has a list under `key`. Go writes an empty list as null.
Answer<SortedJson> get_listed(const Kubectl& kubectl, const std::string& url, const char* key,
                              const std::stop_token& stop) {
  const auto body = kubectl.get(url, {.stop = stop});
  if (!body) return std::unexpected(body.error());
  SortedJson value = SortedJson::parse(*body, nullptr, /*allow_exceptions=*/false);
  if (value.contains(key) && (value[key].is_array() || value[key].is_null())) return value;
  return failure(Cause::kOther, "the answer is not a list in JSON");
}

Answer<Listed> list_pages(const Kubectl& kubectl, const Listing& listing,
                          const std::stop_token& stop) {
  Listed listed;
  std::string token;
  do {
    const std::string query = fmt::format("limit={}{}{}", kPageSize,
                                          token.empty() ? "" : "&continue=", percent_encode(token));
    auto page = get_listed(kubectl, listing.url(query), "items", stop);
    if (!page) return std::unexpected(page.error());
    for (SortedJson& item : (*page)["items"]) {
      auto stored = to_stored(*listing.resource, std::move(item));
      if (!stored) return failure(Cause::kOther, "an item of the answer has no name");
      if (stored->source) listed.objects.push_back(std::move(*stored));
    }
    listed.version = string_at(*page, "/metadata/resourceVersion");
    token = string_at(*page, "/metadata/continue");
  } while (!token.empty());
  return listed;
}

// Permissions are checked first, so a kind that does not exist may be forbidden too.
bool lacks_definition(const Kubectl& kubectl, const Resource& resource, Cause cause,
                      const std::stop_token& stop) {
  if (!resource.is_custom() || cause != Cause::kForbidden)
    return resource.is_custom() && cause == Cause::kNotFound;
  const auto group = get_listed(kubectl, resource.group_path(), "resources", stop);
  if (!group) return group.error().cause == Cause::kNotFound;
  return std::ranges::none_of((*group)["resources"], [&](const SortedJson& served) {
    return string_at(served, "/name") == resource.plural;
  });
}

// The Status in an event of the type ERROR.
ApiError error_from_status(const SortedJson& status) {
  const std::string message = string_at(status, "/message");
  const bool expired = (status.contains("code") && status["code"] == 410) ||
                       message.contains("Too large resource version");
  return {expired ? Cause::kExpired : Cause::kOther, message};
}

// Cuts a watch's bytes into events. A last line without its end is dropped.
class EventReader {
 public:
  EventReader(const Resource& resource, const std::function<void(WatchEvent)>& take)
      : resource_(resource), take_(take) {}

  const std::optional<ApiError>& error() const { return error_; }

  Result<> add(std::string_view bytes) {
    for (size_t end; !error_ && (end = bytes.find('\n')) != std::string_view::npos;
         bytes.remove_prefix(end + 1)) {
      if (!line_.append(bytes.substr(0, end)).empty()) read_line(std::exchange(line_, {}));
    }
    if (line_.append(bytes).size() > kMaxInputBytes) lose_track();
    return error_ ? fail("{}", error_->message) : Result<>();
  }

 private:
  void read_line(const std::string& line) {
    SortedJson event = SortedJson::parse(line, nullptr, /*allow_exceptions=*/false);
    if (!event.contains("object")) return lose_track();
    const std::string type = string_at(event, "/type");
    if (type == "ERROR") {
      error_ = error_from_status(event["object"]);
      return;
    }
    WatchEvent read{.version = string_at(event, "/object/metadata/resourceVersion")};
    if (type != "BOOKMARK") read.object = to_stored(resource_, std::move(event["object"]));
    if (type != "BOOKMARK" && !read.object) return lose_track();
    if (type == "DELETED") read.object->source = nullptr;
    take_(std::move(read));
  }

  // Only a new list can tell what the event said.
  void lose_track() { error_ = {Cause::kExpired, "an event cannot be read"}; }

  const Resource& resource_;
  const std::function<void(WatchEvent)>& take_;
  std::string line_;
  std::optional<ApiError> error_;
};

}  // namespace

Answer<Listed> list(const Kubectl& kubectl, const Listing& listing, const std::stop_token& stop) {
  auto listed = list_pages(kubectl, listing, stop);
  for (int attempt = 1;
       !listed && listed.error().cause == Cause::kExpired && attempt < kListAttempts; ++attempt) {
    listed = list_pages(kubectl, listing, stop);
  }
  if (listed) return listed;
  if (lacks_definition(kubectl, *listing.resource, listed.error().cause, stop))
    return Listed{.installed = false};
  return cannot("list", listing, listed.error());
}

Answer<> watch(const Kubectl& kubectl, const Listing& listing, std::string_view version,
               const std::stop_token& stop, const std::function<void(WatchEvent)>& take) {
  // Random, so that watches do not all end at once.
  const auto seconds = kShortestWatchSeconds + std::random_device()() % kShortestWatchSeconds;
  const std::string query =
      fmt::format("watch=1&resourceVersion={}&allowWatchBookmarks=true&timeoutSeconds={}",
                  percent_encode(version), seconds);
  EventReader reader(*listing.resource, take);
  // A dead connection looks like a quiet one, but for outliving its time.
  const auto ended =
      kubectl.get(listing.url(query),
                  {.timeout = std::chrono::seconds(seconds + kWatchGraceSeconds),
                   .stop = stop,
                   .take_output = [&](std::string_view bytes) { return reader.add(bytes); }});
  if (ended) return {};
  return cannot("watch", listing, reader.error().value_or(ended.error()));
}

Answer<std::set<std::string>> list_groups(const Kubectl& kubectl, const std::stop_token& stop) {
  const auto answer = get_listed(kubectl, "/apis", "groups", stop);
  if (!answer) return std::unexpected(answer.error());
  std::set<std::string> names;
  for (const SortedJson& group : (*answer)["groups"]) names.insert(string_at(group, "/name"));
  return names;
}

}  // namespace minke::cluster
