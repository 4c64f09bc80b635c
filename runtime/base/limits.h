// Every limit that minke enforces, with its default.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace minke {

// What the compiler reads.
inline constexpr size_t kMaxInputBytes = size_t{1} << 30;
inline constexpr int kMaxNesting = 200;
inline constexpr size_t kMaxAliasExpansion = 100;  // Times the size of the document.
inline constexpr size_t kMaxArtifactBytes = size_t{2} << 30;

// RE2's memory, for programs and their caches: for one regex, and for all those of a served table.
inline constexpr size_t kMaxRegexBytes = 8 << 20;
inline constexpr size_t kMaxTableRegexBytes = 32 << 20;

// What the gateway holds or tries, whatever its flags.
inline constexpr size_t kMaxClientHelloBytes = 32 << 10;
inline constexpr size_t kMaxReplayBytes = 64 << 10;  // Of a request body, kept for a retry.
inline constexpr uint32_t kMaxConnectTries = 10;     // Unless a route sets its retries.
inline constexpr uint32_t kMaxResends = 2;           // Of a request that an endpoint may have read.
inline constexpr uint32_t kMaxUnreadResends = 10;    // Of one that an HTTP/2 endpoint turned away.
inline constexpr uint32_t kMaxGatewayHops = 8;       // Before a route counts as a loop.
inline constexpr uint32_t kMaxInterimResponses = 64;
inline constexpr size_t kMaxAdminConnections = 256;

// An endpoint is ejected after this many failures in a row. The wait for a probe doubles each time.
inline constexpr uint32_t kFailuresToEject = 3;
inline constexpr std::chrono::seconds kFirstProbeWait{1};
inline constexpr std::chrono::seconds kLongestProbeWait{30};

// What the gateway takes. `serve` has a flag for each.
struct GatewayLimits {
  using Duration = std::chrono::milliseconds;

  size_t max_head_bytes = 64 << 10;
  size_t max_headers = 100;
  size_t max_connections =
      0;  // From clients. 0 means three quarters of the descriptors for sockets.
  size_t max_buffer_bytes = 0;  // 0 means a quarter of the memory that the process may use.
  uint32_t max_streams = 100;
  uint32_t reset_burst = 1000;  // HTTP/2 stream resets on one connection: at once, and each second.
  uint32_t reset_rate = 33;
  Duration head_timeout{10'000};
  Duration idle_timeout{75'000};
  Duration backend_idle_timeout{60'000};
  Duration connect_timeout{5'000};
  Duration response_timeout{60'000};
  Duration body_timeout{60'000};
  Duration shutdown_delay{0};
  Duration drain_timeout{25'000};
};

}  // namespace minke
