// Lays out sections as format.h says.
#pragma once

#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "runtime/artifact/format.h"
#include "runtime/base/result.h"

namespace minke::link {

struct Section {
  format::SectionKind kind;
  std::string bytes;
  Target target = {};
};

template <typename Record>
std::string bytes_of(const std::vector<Record>& records) {
  static_assert(std::has_unique_object_representations_v<Record>,
                "padding would hold chance bytes");
  return {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(Record)};
}

// The whole file. Code must come last, so that no data shares its executable pages.
Result<std::string> lay_out(std::span<const Section* const> sections);

// Pads with zeros, and returns the new size.
size_t pad_to(std::string& bytes, size_t alignment);

}  // namespace minke::link
