// Adds the CORS headers to whatever answers the request, so that a page can read an error too.
#include "runtime/proxy/exchange.h"
#include "runtime/proxy/filters/field_editor.h"
#include "runtime/proxy/filters/filter.h"
#include "runtime/proxy/received_request.h"

namespace minke::proxy {
namespace {

class CorsFilter final : public Filter {
 public:
  explicit CorsFilter(HeaderEdits edits) : edits_(std::move(edits)) {}

  void on_response_head(http::ResponseHead& /*head*/, http::Fields& fields) override {
    editor_.apply(edits_, fields);
  }
  void on_own_answer(http::Fields& fields) override { editor_.apply(edits_, fields); }

 private:
  HeaderEdits edits_;
  FieldEditor editor_;
};

}  // namespace

FilterPtr cors_filter(const Cors& cors, const Incoming& request) {
  return std::make_unique<CorsFilter>(
      exclusive_cors_headers(cors, ReceivedRequest(request.head, request.stream.peer().tls)));
}

}  // namespace minke::proxy
