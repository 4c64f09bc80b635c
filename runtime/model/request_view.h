// A request as conditions and CORS read it, whether it was described or received.
#pragma once

#include "runtime/base/text.h"
#include "runtime/model/condition.h"

namespace minke {

class RequestView {
 public:
  // The values of the headers of this name, which is in lower case, joined by `separator`.
  virtual std::optional<std::string> header(std::string_view name, char separator) const = 0;

  bool https;
  std::string_view method, authority, target;

 protected:
  RequestView(bool is_https, std::string_view its_method, std::string_view its_authority,
              std::string_view its_target)
      : https(is_https), method(its_method), authority(its_authority), target(its_target) {}
  ~RequestView() = default;
};

// For RequestView::header(), over anything whose elements have a name and a value.
std::optional<std::string> joined_values(const auto& headers, std::string_view name,
                                         char separator) {
  std::optional<std::string> joined;
  for (const auto& header : headers) {
    if (!equals_ignoring_case(header.name, name)) continue;
    (joined ? * joined += separator : joined.emplace()) += header.value;
  }
  return joined;
}

// The request must outlive it.
class DescribedRequest final : public RequestView {
 public:
  explicit DescribedRequest(const Request& request)
      : RequestView(request.https, request.method, request.authority, request.target),
        headers_(request.headers) {}

  std::optional<std::string> header(std::string_view name, char separator) const override {
    return joined_values(headers_, name, separator);
  }

 private:
  const Headers& headers_;
};

// As for a Request.
std::optional<std::string> value_of(const Attribute& attribute, const RequestView& request);

}  // namespace minke
