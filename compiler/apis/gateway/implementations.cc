#include "compiler/apis/gateway/implementations.h"

#include <algorithm>
#include <array>

namespace minke::gateway {
namespace {

using Anchoring = Implementation::Anchoring;
using RegexRank = Implementation::RegexRank;

constexpr auto kImplementations = std::to_array<Implementation>({
    {"minke", "minke.org/gateway-controller", "minke"},
    {"envoy-gateway", "gateway.envoyproxy.io/gatewayclass-controller", "eg"},
    {"cilium", "io.cilium/gateway-controller", "cilium"},
    {.name = "istio",
     .controller = "istio.io/gateway-controller",
     .usual_class = "istio",
     .rank = RegexRank::kAfterPrefixes},
    {.name = "traefik",
     .controller = "traefik.io/gateway-controller",
     .usual_class = "traefik",
     .paths = Anchoring::kNone,
     .values = Anchoring::kNone,
     .rank = RegexRank::kAmongPrefixes,
     .ranks_by_sum = true},
    {.name = "nginx-gateway-fabric",
     .controller = "gateway.nginx.org/nginx-gateway-controller",
     .usual_class = "nginx",
     .paths = Anchoring::kStart,
     .values = Anchoring::kUnknown,
     .only_re2 = false},
    {.name = "unknown",
     .paths = Anchoring::kUnknown,
     .values = Anchoring::kUnknown,
     .only_re2 = false},
});

}  // namespace

std::span<const Implementation> implementations() { return kImplementations; }

const Implementation& implementation_for(std::string_view controller, std::string_view class_name) {
  return *std::find_if(kImplementations.begin(), kImplementations.end() - 1, [&](const auto& one) {
    return controller.empty() ? class_name == one.usual_class || class_name == one.name
                              : controller == one.controller;
  });
}

}  // namespace minke::gateway
