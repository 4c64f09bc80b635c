// What the readers of all the kinds share. They only read: schema/ judges what is written.
#pragma once

#include "compiler/apis/gateway/objects.h"

namespace minke::gateway {

using manifest::Field;

// `group` and `kind` are the defaults.
Reference read_reference(const Field& field, const Resource& referrer, std::string_view group = "",
                         std::string_view kind = "");
std::vector<Reference> read_references(const Field& list, const Resource& referrer,
                                       std::string_view group = "", std::string_view kind = "");

std::vector<std::string> read_strings(const Field& list);

// In YAML's flow style with sorted keys, so that the layout does not count.
std::string one_line(const manifest::Node& node);

// Does nothing if the field is absent.
void keep_opaque(const Field& field, Resource& object);

}  // namespace minke::gateway
