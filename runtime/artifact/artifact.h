#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/artifact/sections.h"
#include "runtime/base/fd.h"
#include "runtime/base/result.h"

namespace minke {

// Owns a memory mapping.
struct Unmap {
  size_t size = 0;
  void operator()(const char* start) const;
};
using Mapping = std::unique_ptr<const char, Unmap>;

// A verified artifact. It maps a sealed copy of the file, so nothing that happens to the file later
// can change it.
class Artifact : public Sections {
 public:
  static Result<std::shared_ptr<const Artifact>> load(const std::string& path);
  static Result<std::shared_ptr<const Artifact>> from_bytes(std::string_view bytes);

  size_t size() const { return mapping_.get_deleter().size; }

  // The checksum in hexadecimal: equal for equal artifacts.
  std::string hash() const;

  // Maps one target's code so that it can run, and never be written.
  Result<Mapping> map_code(const Code& native) const;

 private:
  static Result<std::shared_ptr<const Artifact>> seal(Fd copy, size_t size);

  Fd copy_;
  Mapping mapping_;
};

// The names and wildcards that its routes serve, each once however many listeners have it.
size_t count_hosts(const Sections& artifact);

// True if `path` is a regular file that starts as an artifact does.
bool looks_like_artifact(const std::string& path);

}  // namespace minke
