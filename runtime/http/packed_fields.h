#pragma once

#include <cstring>

#include "runtime/http/message.h"
#include "runtime/net/buffer.h"

namespace minke::http {

// Copies of fields, in one recycled block.
class PackedFields {
 public:
  size_t count() const { return count_; }

  void add(std::string_view name, std::string_view value) {
    const Sizes sizes{static_cast<uint32_t>(name.size()), static_cast<uint32_t>(value.size())};
    bytes_.append(std::string_view(reinterpret_cast<const char*>(&sizes), sizeof sizes), name,
                  value);
    ++count_;
  }
  void add(FieldSpan fields) {
    for (const HeaderField& field : fields) add(field.name, field.value);
  }

  // Appends views of them to `fields`.
  Fields& unpack(Fields& fields) const {
    for (std::string_view rest = bytes_.view(); !rest.empty();) {
      Sizes sizes;
      std::memcpy(&sizes, rest.data(), sizeof sizes);
      const std::string_view name = rest.substr(sizeof sizes, sizes.name);
      fields.push_back({name, rest.substr(sizeof sizes + sizes.name, sizes.value), classify(name)});
      rest.remove_prefix(sizeof sizes + sizes.name + sizes.value);
    }
    return fields;
  }

 private:
  struct Sizes {
    uint32_t name;
    uint32_t value;
  };

  net::Buffer bytes_;
  size_t count_ = 0;
};

}  // namespace minke::http
