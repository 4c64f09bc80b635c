#include "compiler/driver/baseline.h"

#include <algorithm>

#include "compiler/diag/excerpt.h"
#include "compiler/objects/manifests.h"
#include "runtime/base/file.h"
#include "runtime/base/hash.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::driver {
namespace {

namespace fs = std::filesystem;

// Json copies its members as it grows, and by recursion, which a deep text would overflow.
using ReadJson = nlohmann::json;

constexpr int kBaselineVersion = 1;

fs::path folder_holding(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  return folder.empty() ? "." : folder;
}

// The object, or else the file.
std::string subject_of(const Finding& finding, const fs::path& root) {
  if (!finding.object.empty() || !finding.source) return finding.object;
  if (finding.source->name() == "<stdin>") return finding.source->name();
  std::error_code ignored;
  return fs::proximate(finding.source->name(), root, ignored);
}

// Digits in a field may be an index.
std::string without_digits(std::string text) {
  std::erase_if(text, is_digit);
  return text;
}

std::string without_quotes(std::string_view written) {
  std::string text(first_characters(written, 200));
  std::erase_if(text, [](char c) { return c == '"' || c == '\''; });
  return text;
}

// The library tells where the text goes wrong only in its exception.
Result<ReadJson> parse_baseline(std::string_view text) {
  try {
    return ReadJson::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    return fail("{}", first_characters(message.substr(message.find(' ') + 1), 160));
  }
}

bool is_entry(const ReadJson& entry) {
  return entry.contains("fingerprint") && entry["fingerprint"].is_string() &&
         entry.contains("count") && entry["count"].is_number_unsigned();
}

}  // namespace

std::vector<std::string> fingerprints(std::span<const Finding> findings, const fs::path& root) {
  std::vector<std::string> hashes;
  Excerpts excerpts;
  for (const Finding& finding : findings) {
    const bool quotable = finding.source && finding.quote_source;
    const std::string_view value =
        quotable ? excerpts.at(*finding.source, finding.span).marked : "";
    // Not the message, or better words would make every stored finding new.
    hashes.push_back(
        fingerprint(fmt::format("{}\n{}\n{}\n{}", finding.rule, subject_of(finding, root),
                                without_digits(finding.field), without_quotes(value))));
  }
  return hashes;
}

Result<> write_baseline(const std::string& path, std::span<const Finding> findings) {
  const fs::path root = folder_holding(path);
  const std::vector<std::string> hashes = fingerprints(findings, root);
  // Sorted by what does not move, so that the file changes only when the findings do.
  std::map<std::tuple<std::string, std::string, std::string>, size_t> counts;
  for (size_t i = 0; i < findings.size(); ++i)
    ++counts[{subject_of(findings[i], root), findings[i].rule, hashes[i]}];
  Json entries = Json::array();
  for (const auto& [key, count] : counts) {
    const auto& [subject, rule, hash] = key;
    entries.push_back(
        {{"subject", subject}, {"rule", rule}, {"fingerprint", hash}, {"count", count}});
  }
  return replace_file(path,
                      json_text({{"version", kBaselineVersion}, {"findings", std::move(entries)}}));
}

Result<Baseline> Baseline::read(const std::string& path) {
  const auto source = manifest::load_source(path);
  if (!source) return fail("{}; make a baseline with --write-baseline", source.error());
  const auto unusable = [&](std::string_view why) {
    return fail("{} is no baseline: {}; make one with --write-baseline", path, why);
  };
  const auto parsed = parse_baseline((*source)->text());
  if (!parsed) return unusable(parsed.error());
  const ReadJson& file = *parsed;
  if (!file.contains("version") || !file.contains("findings"))
    return unusable("it lacks the key version or findings");
  if (file["version"] != kBaselineVersion) return unusable("this minke does not know its version");
  if (!file["findings"].is_array() ||
      !std::all_of(file["findings"].begin(), file["findings"].end(), is_entry)) {
    return unusable("each of its findings needs a fingerprint and a count");
  }
  Baseline baseline;
  baseline.root_ = folder_holding(path);
  for (const ReadJson& entry : file["findings"])
    baseline.counts_[entry["fingerprint"]] += entry["count"].get<size_t>();
  return baseline;
}

size_t Baseline::remove_known(std::vector<Finding>& findings) const {
  const std::vector<std::string> hashes = fingerprints(findings, root_);
  std::map<std::string, size_t> left = counts_;
  std::vector<Finding> fresh;
  for (size_t i = 0; i < findings.size(); ++i) {
    if (size_t& count = left[hashes[i]]; count > 0) {
      --count;
    } else {
      fresh.push_back(std::move(findings[i]));
    }
  }
  findings = std::move(fresh);
  return hashes.size() - findings.size();
}

}  // namespace minke::driver
