#include "cli/input/code_flags.h"

#include <algorithm>
#include <cstdlib>

#include "compiler/codegen/llvm.h"

namespace minke::cli {

void CodeFlags::declare(Flags& flags) {
  flags.group("Machine code");
  flags
      .option(
          "--target", "x86_64|aarch64|portable", targets_,
          "The CPU to compile for, by default this one; portable alone gives tables and no code")
      .choices = {"x86_64", "aarch64", "portable"};
  flags.option("--cache-dir", "DIR", cache_folder_, "Where code is kept between runs")
      .default_text = "~/.cache/minke";
  flags.toggle("--no-cache", no_cache_, "Neither use nor keep code from other runs");
}

std::vector<Target> CodeFlags::targets() const {
  std::vector<Target> targets;
  for (const Target target : {Target::kX86_64, Target::kAarch64}) {
    const bool named = std::ranges::find(targets_, target_name(target)) != targets_.end();
    if (named || (targets_.empty() && target == kThisCpu)) targets.push_back(target);
  }
  return targets;
}

std::optional<std::string> CodeFlags::fall_back_to_tables() {
  if (!targets_.empty()) return std::nullopt;
  const Result<> loaded = codegen::load_llvm();
  if (loaded) return std::nullopt;
  targets_ = {"portable"};
  return "the artifact gets portable tables, which route the same; " + loaded.error();
}

std::string CodeFlags::cache_folder() const {
  if (no_cache_) return "";
  if (!cache_folder_.empty()) return cache_folder_;
  const char* caches = std::getenv("XDG_CACHE_HOME");
  if (caches != nullptr && *caches == '/') return std::string(caches) + "/minke";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? std::string(home) + "/.cache/minke" : "";
}

}  // namespace minke::cli
