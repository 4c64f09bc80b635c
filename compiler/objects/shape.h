// The fields that a kind has, and their types: what the API server checks while it decodes.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/objects/field.h"

namespace minke::manifest {

struct Shape {
  enum class Type { kAny, kString, kBool, kInt32, kInt64, kPort, kTime, kList, kMap, kStruct };
  struct Member;

  Type type = Type::kAny;
  std::vector<Member> members;  // A list or a map has one, without a name.
};

struct Shape::Member {
  std::string_view name;
  Shape shape;
};

inline const Shape kAny{Shape::Type::kAny};
inline const Shape kString{Shape::Type::kString};
inline const Shape kBool{Shape::Type::kBool};
inline const Shape kInt32{Shape::Type::kInt32};
inline const Shape kInt64{Shape::Type::kInt64};
inline const Shape kPort{Shape::Type::kPort};  // A number or a name.
inline const Shape kTime{Shape::Type::kTime};

Shape list_of(const Shape& element);
Shape map_of(const Shape& value);
Shape fields(std::initializer_list<Shape::Member> members);

// A partial shape names only the fields that minke uses, and a wrong type in it is a warning.
enum class Coverage { kComplete, kPartial };

void check_shape(const Field& field, const Shape& shape, Coverage coverage);

}  // namespace minke::manifest
