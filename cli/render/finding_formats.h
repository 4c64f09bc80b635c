// Findings for programs and for CI systems. Each format is a whole document.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/render/unread.h"
#include "compiler/diag/finding.h"

namespace minke::cli {

using Findings = std::span<const Finding>;

std::string findings_json(Findings findings, const UnreadList& unread);
std::string findings_sarif(Findings findings, const UnreadList& unread);
std::string findings_github(Findings findings, const UnreadList& unread);
std::string findings_gitlab(Findings found, const UnreadList& unread);

// A finding below `fail_on` is a skipped test, so that the report agrees with the exit status.
std::string findings_junit(Findings found, const UnreadList& unread,
                           std::optional<Severity> fail_on);

// The message, the notes and the fix, each escaped for a terminal, with `separator` between them.
std::string full_message(const Finding& finding, std::string_view separator);

// As CI systems want it: from the top of the git repository, or else from the working folder.
std::string repository_path(const Finding& finding);

// For the formats that can hold nothing but findings: a note for each input that was not read.
std::vector<Finding> with_unread(Findings findings, const UnreadList& unread);

// For each finding, an id that no other has, and that stays when lines move.
std::vector<std::string> unique_ids(Findings findings);

}  // namespace minke::cli
