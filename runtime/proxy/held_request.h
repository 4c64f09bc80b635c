#pragma once

#include "runtime/http/packed_fields.h"
#include "runtime/http/stream.h"

namespace minke::proxy {

bool is_idempotent(std::string_view method);

// A copy of a request's head, and of as much of its body as another try would need.
class HeldRequest {
 public:
  // It also copies the text of `others`, and points them at the copies.
  HeldRequest(const http::RequestHead& head, bool end,
              std::initializer_list<std::string_view*> others = {});

  const http::RequestHead& head() const { return head_; }
  size_t body_memory() const { return body_.capacity(); }
  size_t memory() const { return text_.capacity() + body_.capacity(); }

  void add_data(std::string_view bytes, bool end);
  void add_trailers(http::FieldSpan fields);
  size_t body_size() const { return body_.size(); }

  // From now on nothing more is held, and the request cannot be sent again.
  void forget_body();
  bool whole() const { return !forgotten_; }

  // Sends `head` in place of its own, then all that has come so far.
  void send(http::ClientStream& stream, const http::RequestHead& head) const;

 private:
  net::Buffer text_;
  net::Buffer body_;
  http::PackedFields trailers_;
  http::RequestHead head_;
  bool bodiless_;
  bool ended_;
  bool forgotten_ = false;
};

}  // namespace minke::proxy
