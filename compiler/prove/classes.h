// There is no end to hosts and methods, but a table tells only a few classes of them apart. These
// functions name one member of each.
#pragma once

#include <initializer_list>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "runtime/model/table.h"

namespace minke::prove {

struct MethodClass {
  std::string example;
  bool is_other = false;  // It stands for every method that no route names.
};

// The most usual method comes first.
std::vector<MethodClass> method_classes(std::span<const Route* const> routes);

struct HostClass {
  std::string name;  // "shop.example.com", "*.example.com", or empty for all other hosts.
  std::string example;
};

// Each name.* overlaps each *.domain, and each overlap is a class of its own.
inline constexpr size_t kMaxWildcardPairs = 100'000;

class HostClasses {
 public:
  explicit HostClasses(std::initializer_list<const Table*> tables);

  // A host for which this set is the first that is tried.
  std::string example_for(const Set& set) const;

  // Named hosts, wildcards, their overlaps, and the rest. Some may lead to the same sets.
  std::vector<HostClass> all() const;

  // False if all() leaves the overlaps out, because they are too many.
  bool lists_overlaps() const { return fronts_.size() * backs_.size() <= kMaxWildcardPairs; }

 private:
  std::string example_for(HostKind kind, std::string_view host) const;

  std::set<std::pair<HostKind, std::string_view>> patterns_;
  std::vector<std::string_view> fronts_, backs_;  // The wildcards "front*" and "*back".
  std::string first_label_, last_label_;          // No pattern has them.
};

}  // namespace minke::prove
