#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace minke::repository {

// Results by key, each computed once however many threads ask for it.
template <typename T>
class Memo {
 public:
  const T& get(const std::string& key, const auto& compute) {
    std::unique_lock all(mutex_);
    Entry& entry = entries_[key];
    all.unlock();
    const std::scoped_lock one(entry.mutex);
    if (!entry.result) entry.result.emplace(compute());
    return *entry.result;
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<T> result;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace minke::repository
