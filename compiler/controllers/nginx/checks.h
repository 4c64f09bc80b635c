// The controller's checks of annotations: of their values, and of their risk.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/controllers/nginx/config_map.h"

namespace minke::nginx {

inline constexpr std::string_view kKeyPrefix = "nginx.ingress.kubernetes.io/";

struct Rejection {
  // What the controller does about it.
  enum class Effect : uint8_t {
    kIgnoresAnnotation,
    kDeniesLocations,  // They answer 503.
    kDropsIngress,     // The admission webhook refuses it, too.
  };

  const manifest::Entry* annotation = nullptr;
  Effect effect = Effect::kIgnoresAnnotation;
  std::string fault;  // It follows the annotation's name: "must be a whole number".
};

std::vector<Rejection> check_annotations(const manifest::Object& object,
                                         const GlobalSettings& global);

// "use-regex"
std::string_view short_key(const manifest::Entry& annotation);

bool is_snippet(const manifest::Entry& annotation);

}  // namespace minke::nginx
