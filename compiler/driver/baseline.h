// A baseline lists the findings that a repository has accepted for now, so that only new ones fail.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "compiler/diag/finding.h"
#include "runtime/base/result.h"

namespace minke::driver {

// For each finding, a hash of what stays when lines move, lists are reordered or its object goes to
// another file. Two findings may share one. A file's name counts only for a finding with no object,
// and is taken relative to `root`.
std::vector<std::string> fingerprints(std::span<const Finding> findings,
                                      const std::filesystem::path& root = ".");

Result<> write_baseline(const std::string& path, std::span<const Finding> findings);

class Baseline {
 public:
  static Result<Baseline> read(const std::string& path);

  // Removes the findings that it lists, as many of each as it counts, and returns their number.
  size_t remove_known(std::vector<Finding>& findings) const;

 private:
  std::filesystem::path root_;
  std::map<std::string, size_t> counts_;
};

}  // namespace minke::driver
