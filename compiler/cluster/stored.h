// An object of a cluster, as minke keeps it.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/cluster/listing.h"
#include "compiler/objects/manifests.h"

namespace minke::cluster {

// Its keys are sorted, so equal objects have equal texts.
using SortedJson = nlohmann::json;

// Sorts by resource, namespace and name.
struct Key {
  const Resource* resource = nullptr;
  std::string name_space;
  std::string name;

  auto operator<=>(const Key&) const = default;
};

// With no resource, if no cluster serves the object's version.
Key key_of(const manifest::Object& object);

struct Stored {
  Key key;
  std::string version;  // Its resourceVersion.
  std::string status;   // As JSON. Empty if it has none.
  // The rest, without what the server changes at each write. Null for a Secret that has neither a
  // certificate nor a key: nothing is kept of it.
  std::shared_ptr<const Source> source;
  std::shared_ptr<const manifest::Manifests> parsed;

  // Fills `parsed`. It takes over the source and form of `before`, if the text has not changed.
  void parse(const Stored* before = nullptr);
};

// Nothing if `object` has no name.
std::optional<Stored> to_stored(const Listing& listing, SortedJson object);

// Empty unless the JSON pointer leads to a string.
std::string string_at(const SortedJson& value, const char* pointer);

}  // namespace minke::cluster
