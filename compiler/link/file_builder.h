#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "runtime/artifact/format.h"
#include "runtime/base/result.h"

namespace minke::link {

// Lays out sections and strings as format.h says.
class FileBuilder {
 public:
  // Equal texts are stored once.
  format::Str intern(std::string_view text);

  void add(format::SectionKind kind, std::string bytes, Target target = {});

  template <typename Record>
  void add(format::SectionKind kind, const std::vector<Record>& records, Target target = {}) {
    static_assert(std::has_unique_object_representations_v<Record>,
                  "padding would hold chance bytes");
    add(kind,
        std::string(reinterpret_cast<const char*>(records.data()), records.size() * sizeof(Record)),
        target);
  }

  Result<std::string> finish();

 private:
  std::string strings_;
  std::unordered_map<std::string, format::Str> interned_;
  std::vector<format::Section> directory_;
  std::vector<std::string> contents_;
};

// Pads with zeros, and returns the new size.
size_t pad_to(std::string& bytes, size_t alignment);

}  // namespace minke::link
