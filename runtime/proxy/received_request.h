#pragma once

#include "runtime/http/message.h"
#include "runtime/model/request_view.h"

namespace minke::proxy {

// A client's request, as conditions and CORS read it. The head must outlive it.
class ReceivedRequest final : public RequestView {
 public:
  ReceivedRequest(const http::RequestHead& head, bool tls)
      : RequestView(tls, head.method, head.host, head.target), head_(head) {}

  // The codecs have taken out the headers of one hop. Those that a route may ask about are put
  // back.
  std::optional<std::string> header(std::string_view name, char separator) const override {
    if (name == "upgrade" && !head_.upgrade.empty()) return std::string(head_.upgrade);
    if (name == "connection" && !head_.upgrade.empty()) return "Upgrade";
    if (name == "te" && head_.accepts_trailers) return "trailers";
    if (name == "content-length" && head_.length != http::kUnknownLength)
      return std::to_string(head_.length);
    return joined_values(head_.fields, name, separator);
  }

 private:
  const http::RequestHead& head_;
};

}  // namespace minke::proxy
