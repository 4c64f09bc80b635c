// Bounds on rendering, which runs on what a stranger may have written.
#pragma once

#include <chrono>
#include <cstddef>

namespace minke::repository {

// For one run of a tool.
inline constexpr std::chrono::milliseconds kDefaultRenderTimeout{60'000};
inline constexpr size_t kMaxRenderInputBytes = 256 << 20;
inline constexpr size_t kMaxRenderFiles = 20'000;
inline constexpr size_t kMaxRenderOutputBytes = 64 << 20;
inline constexpr size_t kMaxRenderMemoryBytes = size_t{2} << 30;

inline constexpr size_t kMaxRenderDepth = 32;  // Of bases, subcharts, folders and Applications.
inline constexpr size_t kMaxRenders = 5000;    // For one environment.

// A download whose version may move, such as a branch, is made again when it is this old.
inline constexpr std::chrono::hours kMovingDownloadLife{1};

}  // namespace minke::repository
