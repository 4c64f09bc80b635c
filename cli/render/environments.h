// One report from those of several environments.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/core/terminal.h"
#include "cli/render/unread.h"
#include "runtime/base/json.h"

namespace minke::cli {

struct EnvironmentReport {
  std::string environment;  // Empty for an input that has no environments.
  Json report;
  bool is_quiet = false;  // It has nothing to tell but that all is well.
};

using Reports = std::span<const EnvironmentReport>;
using ReportText = std::function<std::string(const Json&)>;

// Lists are joined, with "environment" in each entry. Counts are added up, and a flag is true if it
// is true in all.
Json joined_json(Reports reports, const UnreadList& unread);

// Each report under the names of its environments. Equal ones are told once.
std::string joined_text(Reports reports, const ReportText& text_of, const Painter& paint);

// For a diff: those that are quiet are only named, in one line.
std::string joined_diff_text(Reports reports, const UnreadList& unread, const Painter& paint);
std::string joined_diff_markdown(Reports reports, const UnreadList& unread);

}  // namespace minke::cli
