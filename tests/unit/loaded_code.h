// For tests and benchmarks: runs a matcher's machine code without an artifact around it.
#pragma once

#include <sys/mman.h>

#include <stdexcept>
#include <string_view>

#include "runtime/model/target.h"

namespace minke::link {

class LoadedCode {
 public:
  explicit LoadedCode(std::string_view bytes)
      : size_(bytes.size()),
        start_(::mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (start_ == MAP_FAILED) throw std::runtime_error("cannot map the code");
    char* const code = static_cast<char*>(start_);
    bytes.copy(code, size_);
    __builtin___clear_cache(code, code + size_);
    ::mprotect(start_, size_, PROT_READ | PROT_EXEC);
  }
  LoadedCode(const LoadedCode&) = delete;
  LoadedCode& operator=(const LoadedCode&) = delete;
  ~LoadedCode() { ::munmap(start_, size_); }

  NativeMatcher at(size_t offset) const {
    return reinterpret_cast<NativeMatcher>(static_cast<char*>(start_) + offset);
  }

 private:
  size_t size_;
  void* start_;
};

}  // namespace minke::link
