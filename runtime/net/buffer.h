// Memory for bytes in transit. Each thread keeps a bounded stock of spare blocks, so a warm request
// never reaches malloc, and an idle connection holds no block.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace minke::net {

void* take_block(size_t size);
void give_block(void* block, size_t size);
void free_spare_blocks();
// What this thread has taken, less what it has given back.
ptrdiff_t block_bytes_in_use();

// A base class for objects that are made for each request.
struct Recycled {
  static void* operator new(size_t size) { return take_block(size); }
  static void operator delete(void* block, size_t size) { give_block(block, size); }
};

// The same for a container.
template <typename T>
struct RecyclingAllocator {
  using value_type = T;

  T* allocate(size_t count) { return static_cast<T*>(take_block(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { give_block(block, count * sizeof(T)); }
  bool operator==(const RecyclingAllocator&) const = default;
};

// A queue of bytes in one piece, which holds memory only while it holds bytes.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    other.clear();
    return *this;
  }
  ~Buffer() { clear(); }

  bool empty() const { return begin_ == end_; }
  size_t size() const { return end_ - begin_; }
  size_t capacity() const { return capacity_; }
  std::string_view view() const { return {block_ + begin_, size()}; }

  // Room for `size` more bytes. Appending that many moves nothing.
  char* reserve(size_t size) {
    if (capacity_ - end_ < size) grow(size);
    return block_ + end_;
  }
  void commit(size_t size) { end_ += size; }

  // Takes anything that converts to a string_view, and gives a view of the copy.
  template <typename... Parts>
  [[gnu::always_inline]] std::string_view append(const Parts&... parts) {
    return append_views(std::string_view(parts)...);
  }
  void append_number(uint64_t number, int base = 10);

  void consume(size_t size) {
    begin_ += size;
    if (empty()) clear();
  }
  void clear() {
    if (block_ != nullptr) give_block(block_, capacity_);
    block_ = nullptr;
    begin_ = end_ = capacity_ = 0;
  }

 private:
  template <typename... Views>
  [[gnu::always_inline]] std::string_view append_views(Views... parts) {
    const size_t size = (parts.size() + ...);
    char* const start = reserve(size);
    char* next = start;
    ((next = std::copy(parts.begin(), parts.end(), next)), ...);
    commit(size);
    return {start, size};
  }

  void grow(size_t more);
  void swap(Buffer& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(capacity_, other.capacity_);
  }

  char* block_ = nullptr;
  uint32_t begin_ = 0;
  uint32_t end_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace minke::net
