// Holds what crossed the wires to what the gateway says that it routed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "fuzz/forwarding/peers.h"
#include "runtime/model/explain.h"
#include "runtime/proxy/observer.h"

namespace minke::fuzz {

class Judge final : public proxy::Observer {
 public:
  explicit Judge(const Explainer& explainer) : explainer_(explainer) {}

  void on_request_start(proxy::RequestRecord& record) override;
  void on_try_send(proxy::RequestRecord& record, http::Fields& fields) override;
  void on_try_end(proxy::RequestRecord& record) override;
  void on_request_end(proxy::RequestRecord& record) override;

  // `scripted` backends may have answered what they never read.
  void check(const Wire& client, bool scripted);

 private:
  struct Routed {
    Request request;
    int status = 0;
    bool cut_off = false;  // The backend's response broke after its head.
  };

  struct Try {
    size_t routed = 0;
    int status = 0;
    bool seen = false;
    bool refused_answer = false;  // One of the backend's sloppy forms was taken for malformed.
  };

  Try& try_of(const Message& message);
  void check_backend(const BackendWire& backend, const Reading& sent);
  void check_route(const Request& request, const Message& seen, uint16_t port) const;
  void check_responses(std::string_view bytes, const Reading& sent, bool scripted);

  const Explainer& explainer_;
  std::vector<Routed> routed_;
  std::vector<Try> tries_;
  std::map<const proxy::RequestRecord*, size_t> open_requests_, open_tries_;
  std::string try_number_;
  bool http2_ = false;
};

}  // namespace minke::fuzz
