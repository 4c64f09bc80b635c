#include "runtime/proxy/held_request.h"

#include <algorithm>
#include <new>

namespace minke::proxy {

// One block holds the array of fields, and then all the text.
HeldRequest::HeldRequest(const http::RequestHead& head, bool end,
                         std::initializer_list<std::string_view*> others)
    : head_(head), bodiless_(end), ended_(end) {
  const auto texts = {&head_.method, &head_.target, &head_.host, &head_.upgrade};
  size_t size = head.fields.size_bytes();
  for (const std::string_view* text : texts) size += text->size();
  for (const std::string_view* text : others) size += text->size();
  for (const http::HeaderField& field : head.fields) size += field.name.size() + field.value.size();

  auto* next = reinterpret_cast<http::HeaderField*>(text_.reserve(size));
  text_.commit(head.fields.size_bytes());
  head_.fields = {next, head.fields.size()};
  for (const http::HeaderField& field : head.fields) {
    new (next++)
        http::HeaderField{text_.append(field.name), text_.append(field.value), field.known};
  }
  for (std::string_view* text : texts) *text = text_.append(*text);
  for (std::string_view* text : others) *text = text_.append(*text);
}

bool is_idempotent(std::string_view method) {
  constexpr std::string_view kMethods[] = {"GET",     "HEAD",  "PUT",  "DELETE",
                                           "OPTIONS", "TRACE", "QUERY"};
  return std::ranges::find(kMethods, method) != std::end(kMethods);
}

void HeldRequest::add_data(std::string_view bytes, bool end) {
  if (!forgotten_ && !bytes.empty()) body_.append(bytes);
  ended_ = end;
}

void HeldRequest::add_trailers(http::FieldSpan fields) {
  if (!forgotten_) trailers_.add(fields);
  ended_ = true;
}

void HeldRequest::forget_body() {
  forgotten_ = true;
  body_.clear();
}

void HeldRequest::send(http::ClientStream& stream, const http::RequestHead& head) const {
  stream.send_head(head, bodiless_);
  if (bodiless_) return;
  const bool has_trailers = trailers_.count() > 0;
  stream.send_data(body_.view(), ended_ && !has_trailers);
  if (!has_trailers) return;
  http::Fields fields;
  stream.send_trailers(trailers_.unpack(fields));
}

}  // namespace minke::proxy
