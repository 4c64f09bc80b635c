#include "compiler/prove/classes.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "runtime/base/text.h"

namespace minke::prove {
namespace {

constexpr std::array<std::string_view, 7> kUsualMethods = {"GET",   "POST", "PUT",    "DELETE",
                                                           "PATCH", "HEAD", "OPTIONS"};

template <typename Names>
std::string unused_name(std::string_view wanted, const Names& used) {
  std::string name(wanted);
  for (int number = 2; used.contains(name); ++number) name = fmt::format("{}{}", wanted, number);
  return name;
}

// The hosts that both `front*` and `*back` match, where the two share some labels or a dot.
void add_overlaps(std::string_view front, std::string_view back, std::vector<HostClass>& classes) {
  for (size_t shared = 1; shared < std::min(front.size(), back.size()); ++shared) {
    if (!front.ends_with(back.substr(0, shared))) continue;
    const std::string host = std::string(front).append(back.substr(shared));
    classes.push_back({host, host});
  }
}

}  // namespace

std::vector<MethodClass> method_classes(std::span<const Route* const> routes) {
  std::set<std::string_view> named;
  for (const Route* route : routes) {
    for (const std::string& method : methods_of(route->conditions)) named.insert(method);
    for (const Branch& branch : route->branches) {
      for (const std::string& method : methods_of(branch.when)) named.insert(method);
    }
  }
  const auto* unnamed =
      std::ranges::find_if(kUsualMethods, [&](auto method) { return !named.contains(method); });
  std::vector<MethodClass> classes = {
      {unnamed != kUsualMethods.end() ? std::string(*unnamed) : unused_name("OTHER", named), true}};
  for (const std::string_view method : named) classes.push_back({std::string(method)});
  std::ranges::stable_sort(classes, {}, [](const MethodClass& one) {
    return std::ranges::find(kUsualMethods, one.example);
  });
  return classes;
}

HostClasses::HostClasses(std::initializer_list<const Table*> tables) {
  for (const Table* table : tables) {
    for (const Set& set : table->sets) patterns_.emplace(set.kind, set.host);
    for (const Stream& stream : table->streams) {
      if (stream.mode != StreamMode::kTcp) patterns_.emplace(stream.host_kind, stream.host);
    }
    for (const Listener& listener : table->listeners)
      patterns_.emplace(listener.host_kind, listener.host);
  }
  patterns_.emplace(HostKind::kAny, "");
  std::unordered_set<std::string_view> labels;
  for (const auto& [kind, host] : patterns_) {
    for (const std::string_view label : split(host, '.')) labels.insert(label);
    if (kind == HostKind::kPrefix) fronts_.push_back(host.substr(0, host.size() - 1));
    if (kind == HostKind::kOneLabel || kind == HostKind::kSuffix) backs_.push_back(host.substr(1));
  }
  first_label_ = unused_name("other", labels);
  last_label_ = unused_name("invalid", labels);
}

std::string HostClasses::example_for(const Set& set) const {
  return example_for(set.kind, set.host);
}

std::string HostClasses::example_for(HostKind kind, std::string_view host) const {
  switch (kind) {
    case HostKind::kExact:
      return std::string(host);
    case HostKind::kOneLabel:
      return fmt::format("{}{}", first_label_, host.substr(1));
    case HostKind::kSuffix:
      // One label would lead to the narrow wildcard, if there is one.
      if (!patterns_.contains({HostKind::kOneLabel, host}))
        return example_for(HostKind::kOneLabel, host);
      return fmt::format("{0}.{0}{1}", first_label_, host.substr(1));
    case HostKind::kPrefix:
      return fmt::format("{}{}", host.substr(0, host.size() - 1), last_label_);
    case HostKind::kAny:
      break;
  }
  return first_label_ + "." + last_label_;
}

std::vector<HostClass> HostClasses::all() const {
  std::vector<HostClass> classes;

  for (const auto& [kind, host] : patterns_) {
    if (kind == HostKind::kAny) continue;
    const bool is_second =
        kind == HostKind::kSuffix && patterns_.contains({HostKind::kOneLabel, host});
    classes.push_back({(is_second ? "*." : "") + std::string(host), example_for(kind, host)});
  }
  for (const std::string_view front : fronts_) {
    if (!lists_overlaps()) break;
    for (const std::string_view back : backs_) {
      classes.push_back(
          {fmt::format("{}*{}", front, back), fmt::format("{}{}{}", front, first_label_, back)});
      add_overlaps(front, back, classes);
    }
  }
  // The plainest name for a class comes first, and the caller drops the others.
  const auto named = std::ranges::count(patterns_, HostKind::kExact,
                                        [](const auto& pattern) { return pattern.first; });
  classes.insert(classes.begin() + named, {"", example_for(HostKind::kAny, "")});
  return classes;
}

}  // namespace minke::prove
