// The CPUs that an artifact may hold code for, and how that code is called.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace minke {

// The numbers are stored in artifacts. Code uses only the baseline of its architecture.
enum class Target : uint32_t { kX86_64 = 1, kAarch64 = 2 };

#if defined(__x86_64__)
inline constexpr std::optional<Target> kThisCpu = Target::kX86_64;
#elif defined(__aarch64__)
inline constexpr std::optional<Target> kThisCpu = Target::kAarch64;
#else
inline constexpr std::optional<Target> kThisCpu;
#endif

constexpr std::string_view target_name(Target target) {
  return target == Target::kX86_64 ? "x86_64" : target == Target::kAarch64 ? "aarch64" : "unknown";
}

// A native matcher is a C function of this type. `path` holds no NUL but the one that ends it, and
// kPathPadding bytes of any value can be read after that. The result is the number, within its set,
// of the first route that matches, or kNoMatch. A higher number stands for a list of candidates.
using NativeMatcher = uint32_t (*)(const char* path);

inline constexpr uint32_t kNoMatch = UINT32_MAX;
inline constexpr size_t kPathPadding = 64;
inline constexpr size_t kCodeAlignment = 64;

}  // namespace minke
