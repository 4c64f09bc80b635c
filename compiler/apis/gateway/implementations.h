// Gateway API leaves regexes to each implementation. This is what minke knows of them.
#pragma once

#include <span>
#include <string_view>

namespace minke::gateway {

struct Implementation {
  enum class Anchoring : uint8_t { kUnknown, kWhole, kStart, kNone };
  enum class RegexRank : uint8_t { kBeforePrefixes, kAfterPrefixes, kAmongPrefixes };

  std::string_view name;
  std::string_view controller;   // The spec.controllerName of its GatewayClass.
  std::string_view usual_class;  // For an input that lacks the GatewayClass.
  Anchoring paths = Anchoring::kWhole;
  Anchoring values = Anchoring::kWhole;  // Of headers and query parameters.
  RegexRank rank = RegexRank::kBeforePrefixes;
  bool only_re2 = true;

  // It ranks a listener's matches for a host by one sum, and not step by step. So a method can
  // outweigh a longer path.
  bool ranks_by_sum = false;

  bool is_own() const { return name == "minke"; }
};

// The first is minke's own, and the last stands for all that minke does not know.
std::span<const Implementation> implementations();

// `controller` is empty if the input does not describe the class.
const Implementation& implementation_for(std::string_view controller, std::string_view class_name);

}  // namespace minke::gateway
