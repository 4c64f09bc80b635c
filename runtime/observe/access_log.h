#pragma once

#include <memory>
#include <string>

#include "runtime/base/result.h"
#include "runtime/observe/output/outbox.h"

namespace minke::observe {

// Writes a line for each request, on a thread of its own.
class AccessLog {
 public:
  static constexpr size_t kQueueLines = 8192;  // For each worker.

  // "-" is standard output. A file is appended to, and made anew if it is moved away.
  static Result<std::unique_ptr<AccessLog>> open(const std::string& path);

  EventQueue& add_queue();
  uint64_t written() const;
  uint64_t dropped() const;

  class Writer;
  explicit AccessLog(std::shared_ptr<Writer> writer);

 private:
  std::shared_ptr<Writer> writer_;
  Sender sender_;
};

}  // namespace minke::observe
