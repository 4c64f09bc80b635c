// Finds what other controllers' annotations ask of a table that minke serves.
#pragma once

#include "compiler/lint/annotation/controllers.h"
#include "compiler/lint/rule.h"

namespace minke::lint {

struct ForeignWish {
  // A routing object, or a Service or KongService of one.
  const manifest::Object* object = nullptr;
  const manifest::Entry* annotation = nullptr;
  std::vector<const manifest::Object*> users;  // The objects that name it as a backend.
};

// Without those that --ignore-annotation names.
std::vector<ForeignWish> find_wishes(const Gateway& gateway, Wish wanted);

// The message is the key, and then `fault`.
Problem& report_wish(const ForeignWish& wish, std::string_view fault, Report& report);

}  // namespace minke::lint
