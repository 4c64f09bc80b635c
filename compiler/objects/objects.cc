#include "compiler/objects/objects.h"

#include <algorithm>

namespace minke::manifest {
namespace {

const Entry* find_entry(const std::vector<Entry>& entries, std::string_view key) {
  const auto found =
      std::ranges::find_if(entries, [&](const Entry& entry) { return entry.key.value == key; });
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace

std::string Object::id() const {
  return kind + "/" + (name_space.empty() ? "" : name_space + "/") + name.value;
}

const Entry* Object::annotation(std::string_view key) const { return find_entry(annotations, key); }

const Entry* Object::label(std::string_view key) const { return find_entry(labels, key); }

}  // namespace minke::manifest
