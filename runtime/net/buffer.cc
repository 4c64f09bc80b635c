#include "runtime/net/buffer.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <new>

namespace minke::net {
namespace {

// Blocks come in powers of two.
constexpr size_t kSmallestBlock = 256;
constexpr size_t kSmallestBuffer = 1024;  // Holds most heads.
#ifdef MINKE_SANITIZED
constexpr size_t kSpareBytesPerSize = 0;  // Reuse would hide a use after free.
#else
constexpr size_t kSpareBytesPerSize = 512 << 10;
#endif

struct SpareBlock {
  SpareBlock* next;
};

struct Stock {
  SpareBlock* first = nullptr;
  size_t bytes = 0;
};

constinit thread_local std::array<Stock, 40> stocks;
constinit thread_local ptrdiff_t bytes_in_use = 0;

int size_class(size_t size) { return std::bit_width(std::max(size, kSmallestBlock) - 1); }

}  // namespace

void* take_block(size_t size) {
  const int shift = size_class(size);
  Stock& stock = stocks[shift];
  bytes_in_use += ptrdiff_t{1} << shift;
  if (stock.first == nullptr) return ::operator new(size_t{1} << shift);
  stock.bytes -= size_t{1} << shift;
  return std::exchange(stock.first, stock.first->next);
}

void give_block(void* block, size_t size) {
  const int shift = size_class(size);
  Stock& stock = stocks[shift];
  bytes_in_use -= ptrdiff_t{1} << shift;
  if (stock.bytes + (size_t{1} << shift) > kSpareBytesPerSize) return ::operator delete(block);
  stock.bytes += size_t{1} << shift;
  stock.first = new (block) SpareBlock{stock.first};
}

ptrdiff_t block_bytes_in_use() { return bytes_in_use; }

void free_spare_blocks() {
  for (Stock& stock : stocks) {
    while (stock.first != nullptr) ::operator delete(std::exchange(stock.first, stock.first->next));
    stock.bytes = 0;
  }
}

void Buffer::append_number(uint64_t number, int base) {
  constexpr size_t kLongest = 20;
  char* const start = reserve(kLongest);
  commit(std::to_chars(start, start + kLongest, number, base).ptr - start);
}

void Buffer::grow(size_t more) {
  const size_t held = size();
  // Sliding down is paid for by the bytes consumed before it, so appending stays linear.
  if (held + more <= capacity_ && held <= begin_) {
    std::memcpy(block_, block_ + begin_, held);
  } else {
    const size_t capacity =
        std::bit_ceil(std::max(held + std::max(more, held / 2), kSmallestBuffer));
    char* const block = static_cast<char*>(take_block(capacity));
    view().copy(block, held);
    clear();
    block_ = block;
    capacity_ = capacity;
  }
  begin_ = 0;
  end_ = held;
}

}  // namespace minke::net
