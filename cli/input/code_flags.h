#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/core/command.h"
#include "runtime/model/target.h"

namespace minke::cli {

// The flags that say which machine code an artifact gets.
class CodeFlags {
 public:
  void declare(Flags& flags);

  std::vector<Target> targets() const;

  // If no target was named and LLVM does not load, chooses tables alone, and returns why.
  std::optional<std::string> fall_back_to_tables();

  // Empty if nothing is to be kept.
  std::string cache_folder() const;

 private:
  std::vector<std::string> targets_;
  std::string cache_folder_;
  bool no_cache_ = false;
};

}  // namespace minke::cli
