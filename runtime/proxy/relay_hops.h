#pragma once

#include <map>
#include <mutex>
#include <string>

#include "runtime/net/address.h"

namespace minke::proxy {

// Finds L4 streams that lead back to the gateway. They have no Via field, so the gateway knows its
// own connections by their source addresses. All workers share this.
class RelayHops {
  using Sources = std::multimap<std::string, uint32_t>;

 public:
  // Remembers, while it lives, how often a connection from `source` has passed the gateway.
  class Mark {
   public:
    Mark(RelayHops& all, const net::Address& source, uint32_t hops) : all_(all) {
      const std::scoped_lock lock(all_.mutex_);
      place_ = all_.sources_.emplace(source.to_string(), hops);
    }
    Mark(const Mark&) = delete;
    Mark& operator=(const Mark&) = delete;
    ~Mark() {
      const std::scoped_lock lock(all_.mutex_);
      all_.sources_.erase(place_);
    }

   private:
    RelayHops& all_;
    Sources::iterator place_;
  };

  // Zero for a client that is not the gateway itself.
  uint32_t of(const net::Address& client) const {
    const std::string key = client.to_string();
    const std::scoped_lock lock(mutex_);
    const auto found = sources_.find(key);
    return found == sources_.end() ? 0 : found->second;
  }

 private:
  mutable std::mutex mutex_;
  Sources sources_;
};

}  // namespace minke::proxy
