#include "runtime/http/reply.h"

#include <fmt/format.h>

#include "runtime/base/text.h"

namespace minke::http {
namespace {

// What gRPC clients infer from each HTTP status.
std::string_view grpc_status_for(int status) {
  switch (status) {
    case 400:
      return "13";  // INTERNAL
    case 403:
      return "7";  // PERMISSION_DENIED
    case 404:
      return "12";  // UNIMPLEMENTED
    case 502:
    case 503:
    case 504:
      return "14";  // UNAVAILABLE
    default:
      return "2";  // UNKNOWN
  }
}

// No phrase holds a byte that grpc-message would have to percent-encode.
void send_grpc_reply(ServerStream& stream, std::string_view content_type, int status,
                     FieldSpan more) {
  Fields fields = {{"content-type", content_type},
                   {"grpc-status", grpc_status_for(status)},
                   {"grpc-message", reason_phrase(status)}};
  fields.insert(fields.end(), more.begin(), more.end());
  stream.send_head({.status = 200, .fields = fields}, true);
}

size_t send_text_reply(ServerStream& stream, int status, FieldSpan more) {
  fmt::memory_buffer body;
  if (status != 200) fmt::format_to(fmt::appender(body), "{} {}\n", status, reason_phrase(status));
  const HeaderField type{"Content-Type", "text/plain; charset=utf-8"};
  Fields all(more.begin(), more.end());
  if (!all.empty()) all.push_back(type);
  const FieldSpan fields = all.empty() ? FieldSpan(&type, 1) : all;
  const std::string_view upgrade = status == 426 ? "TLS/1.2, HTTP/1.1" : "";
  stream.send_head({.status = status, .fields = fields, .length = body.size(), .upgrade = upgrade},
                   false);
  stream.send_data({body.data(), body.size()}, true);
  return body.size();
}

}  // namespace

bool has_content_type(FieldSpan fields, std::string_view prefix) {
  const HeaderField* const type = find(fields, Known::kContentType);
  return type != nullptr && equals_ignoring_case(type->value.substr(0, prefix.size()), prefix);
}

size_t send_reply(ServerStream& stream, const RequestHead& request, int status, FieldSpan more) {
  size_t size = 0;
  if (is_grpc(request.fields)) {
    send_grpc_reply(stream, find(request.fields, Known::kContentType)->value, status, more);
  } else {
    size = send_text_reply(stream, status, more);
  }
  if (request.method == "HEAD") size = 0;
  stream.release(ResetCode::kCancel);
  return size;
}

}  // namespace minke::http
