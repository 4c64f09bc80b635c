#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/artifact/format.h"

namespace minke::link {

// Fills the section kStrings.
class StringPool {
 public:
  // The pool adds to what the section already holds, and does not search it.
  explicit StringPool(std::string section = "") : bytes_(std::move(section)) {}

  // Equal texts are stored once.
  format::Str intern(std::string_view text);

  std::string take() && { return std::move(bytes_); }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t offset = format::kAbsent;
  };

  std::string_view text_at(uint32_t offset) const;
  void grow();

  std::string bytes_;
  // An open-addressed table, at most half full. With a std::unordered_map, allocation was half of
  // the time that linking took.
  std::vector<Slot> slots_;
  size_t count_ = 0;
};

}  // namespace minke::link
