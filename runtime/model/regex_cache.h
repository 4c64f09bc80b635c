#pragma once

#include <map>
#include <mutex>
#include <string>

#include "runtime/model/regex.h"

namespace minke {

// Compiles each regex when it is first needed. Safe to share between threads.
class RegexCache {
 public:
  // Null if RE2 cannot read it.
  const Regex* find(const std::string& text) const {
    const std::scoped_lock lock(mutex_);
    auto found = regexes_.find(text);
    if (found == regexes_.end())
      found = regexes_.emplace(text, Regex::compile(text, kBytesEach)).first;
    return found->second ? &*found->second : nullptr;
  }

 private:
  // It is small, since a gateway keeps these for its debug page.
  static constexpr size_t kBytesEach = 64 << 10;

  mutable std::mutex mutex_;
  mutable std::map<std::string, Result<Regex>> regexes_;
};

}  // namespace minke
