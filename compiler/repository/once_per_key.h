#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace minke::repository {

// Results by key, each computed once however many threads ask for it.
template <typename T>
class OncePerKey {
 public:
  const T& get(const std::string& key, const auto& compute) {
    std::unique_lock all(mutex_);
    Slot& slot = slots_[key];
    all.unlock();
    const std::scoped_lock one(slot.mutex);
    if (!slot.result) slot.result.emplace(compute());
    return *slot.result;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<T> result;
  };

  std::mutex mutex_;
  std::map<std::string, Slot> slots_;
};

}  // namespace minke::repository
