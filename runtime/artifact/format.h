// The artifact's format: the one definition, for the writer and for every reader.
//
// A gateway uses the file in place, so it holds offsets and indexes but no pointers, and its
// records have no padding for chance bytes to hide in. Numbers are little-endian. The layout is
//
//   Header, Section[section_count], and the sections' bytes, each at a multiple of 8.
//
// Records never change. New data goes into a new section, which older readers skip, or refuse if it
// is marked as required. The version rises only if that cannot express a change, and then the
// reader keeps the old one too.
//
// A request goes: host -> kHostSlots -> Set -> Dispatch for its method -> Automaton, as a table or
// as code -> number within the set -> Route -> Policy, Backend -> Endpoint.
//
// A table with listeners of its own also has kDetails, which says what these records cannot. Each
// of its sets has one Dispatch, and its routes' actions stand in for their Policy.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <optional>
#include "runtime/base/hash.h"
#include "runtime/model/enums.h"
#include "runtime/model/semantics.h"
#include "runtime/model/target.h"

namespace minke::format {

static_assert(std::endian::native == std::endian::little);

// The first byte is not text, and the line ending shows a transfer that changed such bytes.
inline constexpr std::string_view kMagic = "\x89minke\r\n";
inline constexpr uint32_t kVersion = 1;
inline constexpr uint32_t kAbsent = UINT32_MAX;
inline constexpr size_t kSectionAlignment = 8;

inline std::optional<uint32_t> unless_absent(uint32_t value) {
  return value == kAbsent ? std::nullopt : std::optional(value);
}

struct Header {
  std::array<char, 8> magic;
  uint64_t checksum;  // hash64 of all the bytes after it.
  uint32_t version;
  uint32_t section_count;
  uint64_t file_size;
};

inline uint64_t checksum_of(std::string_view file) {
  return hash64(file.substr(offsetof(Header, version)));
}

enum class SectionKind : uint16_t {
  kStrings = 1,  // Each a uint32_t length and its bytes, unaligned.
  kSettings,
  kHostSlots,
  kSets,
  kDispatches,
  kAutomata,
  kTables,     // As dfa_table.h describes.
  kFallbacks,  // uint32_t route numbers.
  kRoutes,
  kOrigins,
  kPolicies,
  kBackends,
  kEndpoints,
  kCertificates,
  kStreams,
  kEntries,  // For one target: each automaton's uint32_t offset into kCode, or kAbsent.
  kCode,     // For one target, starting on a page. target.h gives the calling convention.
  kDetails,  // As details.h describes. It is required, so a reader that lacks it refuses the file.
  kPrefilters,  // One for each automaton. A reader that skips it runs all fallbacks in RE2.
  kFiltered,    // What the prefilters choose from.
};

struct Section {
  SectionKind kind;
  uint16_t required;  // If not 0, a reader that does not know the kind must refuse the file.
  Target target;      // For kEntries and kCode.
  uint64_t offset;
  uint64_t size;
};

// The largest page that kernels for the target use.
constexpr size_t page_size(Target target) { return target == Target::kX86_64 ? 4096 : 65536; }

// An offset into kStrings.
enum class Str : uint32_t {};

struct Range {
  uint32_t first;
  uint32_t count;
};

inline constexpr std::array kSemantics = {&kMinkeSemantics, &kKubernetesSemantics,
                                          &kGatewaySemantics};

struct Settings {
  Str address;
  uint32_t hostless_set;  // Or kAbsent. With kDetails, hostless sets are in kHostSlots.
  uint8_t semantics;      // An index into kSemantics.
  uint8_t has_wide_wildcards;
  uint16_t unused;
};

// An open-addressed table, probed linearly. Its size is a power of two, and a slot is always free.
struct HostSlot {
  uint32_t tag;  // The upper half of the hash.
  uint32_t set;  // Or kAbsent.
};

// `key` is the host without its star.
inline uint64_t host_hash(HostKind kind, std::string_view key, uint32_t listener) {
  return hash64(key, static_cast<uint64_t>(kind) | uint64_t{listener} << 8);
}

struct Set {
  Str host;
  Range routes;
  Range dispatches;  // One for each method that a route names, and last, one for all the others.
  HostKind kind;
  std::array<uint8_t, 3> unused;
};

struct Dispatch {
  Str method;
  uint32_t automaton;
};

// Sets with the same patterns share one.
struct Automaton {
  Range table;      // Bytes of kTables, from a multiple of 8.
  Range fallbacks;  // Ascending: regex routes that the table leaves out.
  uint32_t route_count;
};

// Finds the few fallbacks of an automaton that a path may match, as prefilter.h describes.
struct Prefilter {
  uint32_t finder;  // An automaton that answers with a number within `members`, or kAbsent.
  Range members;    // Of kFiltered: one for each fallback, if there is a finder.
};

struct Filtered {
  uint32_t route;      // Its number within the set.
  uint32_t automaton;  // Of this route's pattern alone, or kAbsent for RE2.
  uint32_t next;       // The next member whose literal this one's starts with, or kAbsent.
};

struct Route {
  uint32_t backend;  // kAbsent only with a status, or with kDetails.
  uint32_t policy;
  uint32_t origin;
  uint16_t status;  // Answered by the gateway itself, if not 0.
  MatchKind kind;
  Criterion after;
  Str pattern;
  Str methods;  // Joined by commas.
  Str note;
  Str path;
  Str field;
  uint32_t line;
  uint32_t column;
  uint32_t length;
};

struct Origin {
  Str kind;
  Str name_space;
  Str name;
  Str file;
  uint32_t line;
  uint32_t has_priority;
  int64_t priority;
};

// A number that is kAbsent leaves the choice to the gateway. A timeout of 0 means none.
struct Policy {
  Str path_prefix;
  Str host;  // Empty: the client's.
  uint32_t retries;
  uint32_t connect_timeout_ms;
  uint32_t write_timeout_ms;
  uint32_t read_timeout_ms;
  uint8_t strip_path;
  uint8_t https_only;
  uint16_t unused;
};

struct Backend {
  Str name_space;
  Str name;
  Str port;
  Range endpoints;  // None: 503.
  Protocol protocol;
  AddressSource source;
  uint16_t unused;
};

struct Endpoint {
  Str host;  // An IP address or a name.
  uint16_t port;
  uint16_t unused;
};

// The files are NAMESPACE/SECRET/tls.{crt,key}. The verifier keeps both names inside that folder.
struct Certificate {
  Str host;  // A name, a wildcard of one label, or empty for any name.
  Str name_space;
  Str secret;
  uint32_t origin;
};

struct Stream {
  Str host;          // The SNI name, under TLS.
  Str secret;        // In the origin's namespace, when TLS is terminated.
  uint32_t backend;  // kAbsent: connections are closed.
  uint32_t origin;
  uint32_t line;
  uint32_t column;
  uint32_t length;
  uint16_t port;  // To listen on, for plain TCP.
  StreamMode mode;
  uint8_t unused;
};

}  // namespace minke::format
