#include "cli/render/finding_formats.h"

#include <filesystem>
#include <unordered_map>

#include "compiler/driver/baseline.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::cli {

std::string full_message(const Finding& finding, std::string_view separator) {
  std::vector<std::string> parts = {finding.message};
  if (!finding.helm_template.empty()) parts.push_back("rendered from " + finding.helm_template);
  parts.insert(parts.end(), finding.notes.begin(), finding.notes.end());
  if (!finding.fix.empty()) parts.push_back("fix: " + finding.fix);
  for (std::string& part : parts) part = printable(part);
  return join(parts, separator);
}

std::string repository_path(const Finding& finding) {
  if (!finding.source) return "";
  const std::filesystem::path path =
      std::filesystem::path(finding.source->name()).lexically_normal();
  if (path.is_relative()) return path;
  std::error_code ignored;
  const std::filesystem::path inside =
      path.lexically_relative(std::filesystem::current_path(ignored));
  return inside.empty() || *inside.begin() == ".." ? path : inside;
}

std::vector<std::string> unique_ids(Findings findings) {
  std::vector<std::string> ids = driver::fingerprints(findings);
  std::unordered_map<std::string, size_t> seen;
  for (std::string& id : ids) {
    const size_t occurrence = ++seen[id];
    id = fingerprint(fmt::format("{}:{}", id, occurrence));
  }
  return ids;
}

}  // namespace minke::cli
