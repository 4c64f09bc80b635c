#include "compiler/repository/plan.h"

#include <algorithm>

#include "compiler/diag/excerpt.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

bool is_delimiter(std::string_view line, size_t at) {
  return at >= line.size() || std::string_view(" \t\"',[]{}=:").contains(line[at]);
}

// Whether the text before a value ends in `key:`.
bool follows_key(std::string_view before, std::string_view key) {
  before = before.substr(0, before.find_last_not_of(" \t\"'") + 1);
  if (!before.ends_with(':')) return false;
  return before.substr(0, before.find_last_not_of(":\"'") + 1).ends_with(key);
}

}  // namespace

std::string Plan::key() const {
  std::string text = invocation.key() + problem;
  for (const Plan& chart : charts) text += chart.key();
  for (const manifest::Unread& part : unread) text += std::to_string(part.hash);
  return fingerprint(text);
}

bool Plan::is_partial() const {
  return std::ranges::count(unread, manifest::Unread::Role::kFailure, &manifest::Unread::role) > 0;
}

void Plan::depend_on(uint64_t hash) {
  for (manifest::Unread& part : unread) {
    if (part.role == manifest::Unread::Role::kFailure) part.hash += hash;
  }
}

void Plan::refuse(std::string why, const Place& place) {
  if (!problem.empty()) return;
  problem = std::move(why);
  problem_place = place;
}

void Plan::stage(const std::string& name, std::string bytes) {
  staged_bytes += bytes.size();
  if (staged_bytes > kMaxRenderInputBytes || invocation.files.size() >= kMaxRenderFiles) {
    return refuse(fmt::format("it needs more than the limit of {} files or {} MiB", kMaxRenderFiles,
                              kMaxRenderInputBytes >> 20),
                  declared);
  }
  invocation.files[name] = std::move(bytes);
}

bool Plan::stage_file(Files& files, const fs::path& file, const std::string& name) {
  used.insert(file);
  // What was checked and written anew is never replaced by the original.
  if (invocation.files.contains(name)) return true;
  if (staged_bytes > kMaxRenderInputBytes) return false;
  const Result<std::string>& bytes = files.bytes(file);
  if (bytes) {
    stage(name, *bytes);
  } else {
    refuse(bytes.error(), declared);
  }
  return bytes.has_value();
}

Result<fs::path> Planning::admit(const Result<fs::path>& download) const {
  if (download) files.add_root(*download, true);
  return download;
}

Span find_value(const Place& from, std::string_view text, std::string_view key) {
  if (!from.source || text.empty()) return {};
  const std::string_view all = from.source->text();
  const std::string_view first = from.source->raw_line(from.span.line);
  const size_t begin = first.data() == nullptr ? 0 : first.data() - all.data();
  for (size_t at = begin; (at = all.find(text, at)) != std::string_view::npos; ++at) {
    const size_t start = all.rfind('\n', at) + 1;
    const std::string_view line = all.substr(start, all.find_first_of("\r\n", at) - start);
    const std::string_view before = line.substr(0, at - start);
    const bool stands_alone = (before.empty() || is_delimiter(line, before.size() - 1)) &&
                              is_delimiter(line, before.size() + text.size());
    if (!stands_alone || trim(before).starts_with('#')) continue;
    if (!key.empty() && !follows_key(before, key)) continue;
    const auto lines_before = std::ranges::count(all.substr(begin, start - begin), '\n');
    return {static_cast<uint32_t>((begin == 0 ? 1 : from.span.line) + lines_before),
            count_characters(before) + 1, count_characters(text)};
  }
  return {};
}

Place place_of(const Place& from, std::string_view text) {
  const Span span = find_value(from, text);
  return span.line == 0 ? from : Place{from.source, span};
}

fs::path kustomization_in(const fs::path& folder) {
  for (const char* name : {"kustomization.yaml", "kustomization.yml", "Kustomization"}) {
    if (is_file(folder / name)) return folder / name;
  }
  return {};
}

Plan plan_files(Files& files, const std::vector<fs::path>& paths) {
  Plan plan;
  for (const fs::path& path : paths) {
    if (plan.stage_file(files, path, files.staged_name(path)))
      plan.resources.push_back(*files.source(path));
  }
  return plan;
}

}  // namespace minke::repository
