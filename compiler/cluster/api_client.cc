#include "compiler/cluster/api_client.h"

#include <sys/eventfd.h>
#include <sys/socket.h>

#include "compiler/diag/excerpt.h"
#include "runtime/base/json.h"
#include "runtime/base/limits.h"
#include "runtime/base/text.h"
#include "runtime/base/version.h"

namespace minke::cluster {
namespace {

using Cause = ApiError::Cause;

constexpr size_t kMaxHeldBytes = 1 << 20;
constexpr size_t kMaxShownCharacters = 300;

Cause cause_of(int code) {
  switch (code) {
    case 403:
      return Cause::kForbidden;
    case 404:
      return Cause::kNotFound;
    case 409:
      return Cause::kConflict;
    case 410:
      return Cause::kExpired;
    default:
      return Cause::kOther;
  }
}

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(sent);
  }
  return true;
}

}  // namespace

ApiError error_from_status(const SortedJson& status, int code) {
  // A server that was restored from a backup has not reached the version that we know.
  const bool behind = string_at(status, "/details/causes/0/reason") == "ResourceVersionTooLarge";
  return {behind ? Cause::kExpired : cause_of(code),
          fmt::format("{} (status {})", string_at(status, "/message"), code)};
}

Answer<bool> ApiResponse::read(std::string& body) {
  char bytes[32 << 10];
  const ssize_t count = ::recv(socket_.get(), bytes, sizeof bytes, MSG_DONTWAIT);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return true;
  const auto succeeded = [&] { return status_ / 100 == 2; };
  if (count <= 0 || held_.size() > kMaxHeldBytes)
    return succeeded() ? Answer<bool>(false) : std::unexpected(refusal());
  (succeeded() ? body : held_).append(bytes, count);
  const size_t head_end = status_ == 0 ? held_.find("\r\n\r\n") : std::string::npos;
  if (head_end == std::string::npos) return true;
  const std::string_view status_line = held_;  // "HTTP/1.0 200 OK"
  status_ = parse_integer<int>(status_line.substr(status_line.find(' ') + 1, 3)).value_or(502);
  held_.erase(0, head_end + 4);
  if (succeeded()) body += std::exchange(held_, {});
  return true;
}

// kubectl answers by itself, with 500 and plain text, when it cannot reach the server.
ApiError ApiResponse::refusal() const {
  if (status_ == 0) return {.message = "the connection was closed without an answer"};
  const SortedJson status = SortedJson::parse(held_, nullptr, /*allow_exceptions=*/false);
  const bool from_server = string_at(status, "/kind") == "Status";
  if (status_ == 401 || (status_ >= 500 && !from_server)) proxy_->renew();
  if (from_server) return error_from_status(status, status_);
  return {
      cause_of(status_),
      fmt::format("{} (status {})", first_characters(trim(held_), kMaxShownCharacters), status_)};
}

Result<> ApiClient::check_setup() {
  const Answer<Fd> socket = proxy_.connect();
  if (!socket && socket.error().cause == Cause::kSetup) return fail("{}", socket.error().message);
  return {};
}

Answer<ApiResponse> ApiClient::send(const ApiRequest& request, const std::stop_token& stop) {
  Answer<Fd> socket = proxy_.connect(stop);
  if (!socket) return std::unexpected(socket.error());
  std::string text = fmt::format(
      "{} {} HTTP/1.0\r\nHost: localhost\r\nUser-Agent: minke/{}\r\nAccept: application/json\r\n",
      request.method, request.url, version());
  if (!request.body.empty()) {
    text += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n", request.content_type,
                        request.body.size());
  }
  if (!send_all(socket->get(), text + "\r\n" + request.body))
    return api_failure("cannot write to kubectl proxy: " + errno_text());
  return ApiResponse(std::move(*socket), proxy_);
}

Answer<std::string> ApiClient::call(const ApiRequest& request, const std::stop_token& stop) {
  const Clock::time_point deadline = Clock::now() + kRequestTimeout;
  Answer<ApiResponse> response = send(request, stop);
  if (!response) return std::unexpected(response.error());
  std::string body;
  std::vector<pollfd> wanted{{.fd = response->fd(), .events = POLLIN}};
  while (!stop.stop_requested() && Clock::now() < deadline) {
    wait_for_any(wanted, deadline, stop);
    const Answer<bool> more = response->read(body);
    if (!more) return std::unexpected(more.error());
    if (!*more) return body;
    if (body.size() > kMaxInputBytes)
      return api_failure(
          fmt::format("the answer passes the limit of {} MiB", kMaxInputBytes >> 20));
  }
  proxy_.renew();
  return api_failure(fmt::format("no answer came in {} s", kRequestTimeout.count()));
}

void wait_for_any(std::vector<pollfd>& wanted, Clock::time_point deadline,
                  const std::stop_token& stop) {
  const Fd stopped(::eventfd(0, EFD_CLOEXEC));
  const std::stop_callback on_stop(stop, [&] { ::eventfd_write(stopped.get(), 1); });
  wanted.push_back({.fd = stopped.get(), .events = POLLIN});
  const Duration left = std::chrono::ceil<Duration>(deadline - Clock::now());
  ::poll(wanted.data(), wanted.size(), static_cast<int>(std::max(left, Duration(0)).count()));
  wanted.pop_back();
}

}  // namespace minke::cluster
