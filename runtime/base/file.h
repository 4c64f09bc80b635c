#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "runtime/base/limits.h"
#include "runtime/base/result.h"

namespace minke {

// Reads to the end, refusing more than `limit` bytes. `name` is for messages.
Result<std::string> read_all(int fd, std::string_view name, size_t limit = kMaxInputBytes);
Result<std::string> read_file(const std::string& path, size_t limit = kMaxInputBytes);

// False on failure, with errno set.
bool write_all(int fd, std::string_view bytes);

// Replaces `path`, or the file that it links to, in one step: whatever happens, that holds all of
// its old bytes or all of the new. It keeps its owner and mode, unless `mode` is a private one.
Result<> replace_file(const std::string& path, std::string_view bytes, mode_t mode = 0644);

}  // namespace minke
