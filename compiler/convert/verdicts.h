// What the proof of a table says about each of its objects.
#pragma once

#include <unordered_map>

#include "compiler/compare/compare.h"
#include "compiler/convert/blocks.h"

namespace minke::convert {

// Why an object has one cause.
struct Evidence {
  std::set<std::string> reasons;
  bool is_accepted = true;

  // A request that shows it, if there is one.
  const compare::Compared* proof = nullptr;
  const prove::Subject* subject = nullptr;
  const prove::Change* change = nullptr;
};

using Causes = std::map<std::string, Evidence, std::less<>>;

struct ObjectVerdict {
  enum class Kind : uint8_t { kSame, kDiffers, kBlocked };

  std::string object;  // "Ingress/shop/api"
  Kind kind = Kind::kSame;
  Causes causes;
};

// What the conversion knows of a table beside the proof.
struct Record {
  Primaries primaries;
  Blocks blocks;
  std::set<Gap> gaps;

  // By the id of an object that holds settings, such as a middleware, the origins that use them.
  std::map<std::string, std::set<uint32_t>> users;
  std::unordered_map<std::string, uint32_t> written;  // By id, the origin of each new object.
};

// One for each object of the old table. They point into `proof`.
std::vector<ObjectVerdict> judge(const compare::Compared& proof, const Record& record,
                                 const std::set<std::string>& accepted);

}  // namespace minke::convert

namespace minke {

template <>
inline constexpr auto kEnumNames<convert::ObjectVerdict::Kind> =
    enum_names("same", "differs", "blocked");

}  // namespace minke
