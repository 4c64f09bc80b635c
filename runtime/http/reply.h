// Responses that the gateway makes itself.
#pragma once

#include <string_view>

#include "runtime/http/stream.h"

namespace minke::http {

// Whether the content type, in any letter case, starts with `prefix`.
bool has_content_type(FieldSpan fields, std::string_view prefix);

inline bool is_grpc(FieldSpan fields) { return has_content_type(fields, "application/grpc"); }

// Answers with a status and a line of text, or as a gRPC client expects if `request_fields` are
// one's, and releases the stream. Returns the size of the body.
size_t send_reply(ServerStream& stream, FieldSpan request_fields, int status);

}  // namespace minke::http
