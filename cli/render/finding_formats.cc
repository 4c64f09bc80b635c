#include "cli/render/finding_formats.h"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "cli/render/finding_text.h"
#include "compiler/driver/baseline.h"
#include "compiler/objects/files/find_files.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::cli {

std::string full_message(const Finding& finding, std::string_view separator) {
  std::vector<std::string> parts = {finding.message};
  std::ranges::move(remarks_on(finding), std::back_inserter(parts));
  for (std::string& part : parts) part = printable(part);
  return join(parts, separator);
}

std::string repository_path(const Finding& finding) {
  if (!finding.source) return "";
  namespace fs = std::filesystem;
  static const fs::path kHere = fs::current_path(), kGitTop = manifest::git_top(kHere);
  const fs::path given = fs::path(finding.source->name()).lexically_normal();
  if (given == "<stdin>") return given;
  const fs::path path = (kHere / given).lexically_normal();
  const fs::path top = given.is_absolute() || *given.begin() == ".." || kGitTop.empty()
                           ? manifest::git_top(path)
                           : kGitTop;
  const fs::path inside = path.lexically_relative(top.empty() ? kHere : top);
  return inside.empty() || *inside.begin() == ".." ? given : inside;
}

std::vector<Finding> with_unread(Findings findings, const UnreadList& unread) {
  std::vector<Finding> all(findings.begin(), findings.end());
  for (const UnreadList::Item& entry : unread.entries()) {
    all.push_back({.rule = "not-read",
                   .severity = Severity::kNote,
                   .message = "not read: " + entry.message(),
                   .source = entry.unread.source,
                   .span = {std::max(entry.unread.span.line, 1U), 1, 0},
                   .object = entry.unread.name,
                   .environments = entry.environments,
                   .quote_source = false});
  }
  return all;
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
