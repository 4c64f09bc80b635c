// The parts of a head that concern one hop only, and the checks that both protocols share.
#pragma once

#include <string_view>

#include "runtime/http/message.h"

namespace minke::http {

struct Envelope {
  std::string_view host;
  std::string_view upgrade;  // Only if Connection names it.
  uint64_t length = kUnknownLength;
  bool has_host = false;
  bool chunked = false;
  bool other_coding = false;  // Beneath chunked.
  bool close = false;
  bool keep_alive = false;
  bool accepts_trailers = false;
  bool announces_trailers = false;
  bool malformed = false;  // Two parsers might disagree about it.
};

// Takes Host, framing and hop-by-hop fields out of `fields`.
Envelope open_envelope(Fields& fields);

// Takes out what must not come after a body.
void clean_trailers(Fields& fields);

// Takes the first item off a comma-separated list.
std::string_view pop_item(std::string_view& list);

// Whether a comma-separated list holds `token`, in any letter case.
bool list_contains(std::string_view list, std::string_view token);

bool is_token(std::string_view text);

// The status that refuses this request, or 0.
int refusal_for(const RequestHead& head);

constexpr bool status_has_body(int status) {
  return status >= 200 && status != 204 && status != 304;
}
constexpr bool status_has_length(int status) { return status >= 200 && status != 204; }

std::string_view current_date();

// Calls `add(name, value)` for Server and Date, if a final response lacks them.
template <typename Add>
void add_missing_fields(const ResponseHead& head, Add add) {
  if (head.status < 200) return;
  if (head.needs_server && find(head.fields, Known::kServer) == nullptr) add("Server", "minke");
  if (head.needs_date && find(head.fields, Known::kDate) == nullptr) add("Date", current_date());
}

// An empty vector, which lasts until this thread next calls this. For the head that is being read.
Fields& scratch_fields();

}  // namespace minke::http
