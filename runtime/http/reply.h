// Responses that the gateway makes itself.
#pragma once

#include <string_view>

#include "runtime/http/stream.h"

namespace minke::http {

// Whether the content type, in any letter case, starts with `prefix`.
bool has_content_type(FieldSpan fields, std::string_view prefix);

inline bool is_grpc(FieldSpan fields) { return has_content_type(fields, "application/grpc"); }

// Answers with a status and a line of text, or as a gRPC client expects, and releases the stream.
// Returns the size of the body that was sent.
size_t send_reply(ServerStream& stream, const RequestHead& request, int status,
                  FieldSpan more = {});

}  // namespace minke::http
