// NTLM and Negotiate authenticate a connection, and not a request. A backend connection that has
// carried them must serve only the client's connection that sent them, and end with it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/http/message.h"

namespace minke::http {

class Pool;

bool authenticates_connection(FieldSpan request_fields);

// One client connection's own pools, each in place of a shared pool.
class PrivatePools {
 public:
  struct Substitute {
    std::shared_ptr<Pool> shared;
    std::shared_ptr<Pool> own;
  };

  PrivatePools() = default;
  PrivatePools(const PrivatePools&) = delete;
  PrivatePools& operator=(const PrivatePools&) = delete;
  ~PrivatePools();

  // The client's own pool, or `shared` itself if it has none and `required` is false.
  Pool& in_place_of(Pool& shared, bool required);
  std::span<const Substitute> oldest_first() const { return substitutes_; }

 private:
  std::vector<Substitute> substitutes_;
};

}  // namespace minke::http
