// Runs other programs, with an argument list and no shell.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"

namespace minke {

struct RunOptions {
  std::string_view input;
  std::optional<std::chrono::milliseconds> timeout;
  std::stop_token stop;  // Kills the program.
  // If set, it takes the output as it comes, and none is kept. A failure kills the program.
  std::function<Result<>(std::string_view)> take_output;
  // The program gets our standard input and error, so that it can ask the user something.
  bool attended = false;
  std::string folder;                                   // Its working directory, if not ours.
  std::optional<std::vector<std::string>> environment;  // NAME=VALUE, in place of ours.
  size_t max_memory_bytes = 0;                          // 0 for no limit.
};

struct Finished {
  int status = 0;  // As a shell gives it: 128 + N for signal N.
  std::string output;
  std::string errors;
};

// Looks for arguments[0] on PATH. Fails if it cannot start, outlasts the timeout or prints more
// than kMaxInputBytes. However this process ends, the program and its children end with it.
Result<Finished> run_program(const std::vector<std::string>& arguments,
                             const RunOptions& options = {});

}  // namespace minke
