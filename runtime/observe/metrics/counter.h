#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace minke::observe {

// Aligning to this keeps two threads' writes off one cache line.
inline constexpr size_t kCacheLine = 64;

// One thread writes it, so adding is a plain load and store. Any thread may read it.
class Counter {
 public:
  void add(uint64_t count = 1) {
    value_.store(value_.load(std::memory_order_relaxed) + count, std::memory_order_relaxed);
  }
  void subtract() { add(UINT64_MAX); }
  uint64_t get() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<uint64_t> value_{0};
};

// A T that its one writing thread makes when it first needs it.
template <typename T>
class Lazy {
 public:
  Lazy() = default;
  ~Lazy() { delete value_.load(std::memory_order_acquire); }

  T& for_writer() {
    T* value = value_.load(std::memory_order_relaxed);
    if (value == nullptr) [[unlikely]] {
      value = new T();
      value_.store(value, std::memory_order_release);
    }
    return *value;
  }

  // Null until it is made.
  const T* for_reader() const { return value_.load(std::memory_order_acquire); }

 private:
  std::atomic<T*> value_{nullptr};
};

}  // namespace minke::observe
