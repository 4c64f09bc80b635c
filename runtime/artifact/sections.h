#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/artifact/format.h"
#include "runtime/base/result.h"

namespace minke {

struct Details;

// Views of the parts of an artifact's bytes.
struct Sections {
  struct Code {
    Target target;
    std::span<const uint32_t> entries;
    std::string_view bytes;
  };

  const format::Header* header = nullptr;
  const format::Settings* settings = nullptr;
  std::string_view strings;
  std::string_view tables;
  std::span<const format::HostSlot> host_slots;
  std::span<const format::Set> sets;
  std::span<const format::Dispatch> dispatches;
  std::span<const format::Automaton> automata;
  std::span<const uint32_t> fallbacks;
  std::span<const format::Prefilter> prefilters;  // Empty if no automaton has one.
  std::span<const format::Filtered> filtered;
  std::span<const format::Route> routes;
  std::span<const format::Origin> origins;
  std::span<const format::Policy> policies;
  std::span<const format::Backend> backends;
  std::span<const format::Endpoint> endpoints;
  std::span<const format::Certificate> certificates;
  std::span<const format::Stream> streams;
  std::vector<Code> code;
  std::shared_ptr<const Details> details;  // Null for a table without listeners of its own.

  std::string_view text(format::Str string) const {
    const char* at = strings.data() + static_cast<uint32_t>(string);
    uint32_t length = 0;
    std::memcpy(&length, at, sizeof length);
    return {at + sizeof length, length};
  }
};

template <typename T>
std::span<const T> slice(std::span<const T> records, format::Range range) {
  return records.subspan(range.first, range.count);
}

// Checks the header and the checksum, and finds the sections. `file` starts at a multiple of 8.
Result<Sections> find_sections(std::string_view file);

}  // namespace minke
