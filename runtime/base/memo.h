#pragma once

#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

namespace minke {

// Remembers the results of a pure function, for all threads. Entries live in two generations: when
// the newer one is full, the older one is dropped. So what is still asked for stays, and the total
// weight stays near twice the capacity.
template <typename Value>
class Memo {
 public:
  using Weigh = size_t (*)(const Value&);

  // An entry weighs the bytes of its key, and what `weigh` adds.
  explicit Memo(size_t capacity, Weigh weigh = nullptr) : capacity_(capacity), weigh_(weigh) {}

  // `make` runs without the lock, so two threads may both make one value.
  template <typename Make>
  Value get(std::string key, Make make) {
    std::unique_lock lock(mutex_);
    if (const auto found = newer_.find(key); found != newer_.end()) return found->second;
    if (auto old = older_.extract(key)) return keep(std::move(key), std::move(old.mapped()));
    lock.unlock();
    Value value = make();
    lock.lock();
    return keep(std::move(key), std::move(value));
  }

 private:
  Value keep(std::string key, Value&& value) {
    if (weight_ > capacity_) {
      older_ = std::exchange(newer_, {});
      weight_ = 0;
    }
    weight_ += key.size() + (weigh_ != nullptr ? weigh_(value) : 0);
    return newer_.try_emplace(std::move(key), std::move(value)).first->second;
  }

  const size_t capacity_;
  const Weigh weigh_;
  std::mutex mutex_;
  std::unordered_map<std::string, Value> newer_, older_;
  size_t weight_ = 0;
};

}  // namespace minke
