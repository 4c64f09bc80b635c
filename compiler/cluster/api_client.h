// Requests to the API server, through kubectl's proxy. They use HTTP/1.0, so a response needs no
// framing: it ends when its connection does. A body that was cut short is not valid JSON.
#pragma once

#include <poll.h>

#include <span>
#include <string>

#include "compiler/cluster/kubectl.h"
#include "compiler/cluster/stored.h"

namespace minke::cluster {

inline constexpr std::chrono::seconds kRequestTimeout{120};

struct ApiRequest {
  std::string_view method = "GET";
  std::string url;
  std::string_view content_type = "application/json";
  std::string body;
};

// The response to one request, as it comes in.
class ApiResponse {
 public:
  ApiResponse(Fd socket, KubectlProxy& proxy) : socket_(std::move(socket)), proxy_(&proxy) {}

  int fd() const { return socket_.get(); }

  // Call it when fd() is readable. It appends what has come of the body, and is false at the end.
  // A status other than 2xx is an error, once its body is in.
  Answer<bool> read(std::string& body);

 private:
  ApiError refusal() const;

  Fd socket_;
  KubectlProxy* proxy_;
  int status_ = 0;    // Until the head is in.
  std::string held_;  // The head, and then the body of an error.
};

// Safe on any thread.
class ApiClient {
 public:
  explicit ApiClient(Kubectl kubectl) : proxy_(std::move(kubectl)) {}

  // Fails if kubectl is missing or wrongly configured. The server may still be away.
  Result<> check_setup();

  Answer<ApiResponse> send(const ApiRequest& request, const std::stop_token& stop);

  // Waits for the whole body.
  Answer<std::string> call(const ApiRequest& request, const std::stop_token& stop);

 private:
  KubectlProxy proxy_;
};

// `status` is the API's Status object, and `code` its HTTP status.
ApiError error_from_status(const SortedJson& status, int code);

// Waits until one of the descriptors is ready, the deadline has come or a stop is asked for.
void wait_for_any(std::vector<pollfd>& wanted, Clock::time_point deadline,
                  const std::stop_token& stop);

}  // namespace minke::cluster
