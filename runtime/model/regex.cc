#include "runtime/model/regex.h"

#include <re2/re2.h>

#include <algorithm>

namespace minke {
namespace {

std::string describe_error(const RE2& regex) {
  const std::string& part = regex.error_arg();
  for (const char* opening : {"(?=", "(?!", "(?<=", "(?<!"}) {
    const bool blamed =
        regex.error_code() == RE2::ErrorBadPerlOp && std::string_view(opening).starts_with(part);
    if (blamed && regex.pattern().contains(opening)) {
      return fmt::format("look-arounds such as {}...) are not supported", opening);
    }
  }
  if (regex.error_code() == RE2::ErrorBadEscape && part.size() >= 2 &&
      std::string_view("123456789kg").contains(part[1])) {
    return fmt::format("back-references such as {} are not supported", part.substr(0, 2));
  }
  if (regex.error_code() == RE2::ErrorPatternTooLarge) {
    return fmt::format("it compiles to more than the limit of {} MiB",
                       regex.options().max_mem() >> 20);
  }
  if (regex.error_code() == RE2::ErrorRepeatSize) {
    return fmt::format(
        "the counts in {} are out of order, or pass the limit of 1000 repetitions in all", part);
  }
  return regex.error();
}

}  // namespace

Result<Regex> Regex::compile(std::string_view text, size_t memory) {
  constexpr size_t kSmallestProgram = 2 << 10;
  memory = std::clamp(memory, kSmallestProgram, kMaxRegexBytes);
  RE2::Options options;
  options.set_encoding(RE2::Options::EncodingLatin1);
  options.set_dot_nl(true);
  options.set_log_errors(false);
  options.set_max_mem(static_cast<int64_t>(memory));
  Regex regex;
  regex.re2_ = std::make_shared<const RE2>(text, options);
  if (regex.re2_->error_code() == RE2::ErrorPatternTooLarge && memory < kMaxRegexBytes) {
    return compile(text, 2 * memory);
  }
  if (!regex.re2_->ok()) return std::unexpected(describe_error(*regex.re2_));
  return regex;
}

bool Regex::matches(std::string_view path) const {
  return re2_->Match(path, 0, path.size(), RE2::ANCHOR_START, nullptr, 0);
}

std::optional<size_t> Regex::match_length(std::string_view path) const {
  re2::StringPiece match;
  if (!re2_->Match(path, 0, path.size(), RE2::ANCHOR_START, &match, 1)) return std::nullopt;
  return match.size();
}

std::vector<std::string_view> Regex::groups_in(std::string_view path) const {
  std::vector<re2::StringPiece> found(re2_->NumberOfCapturingGroups() + 1);
  if (!re2_->Match(path, 0, path.size(), RE2::UNANCHORED, found.data(), found.size())) return {};
  std::vector<std::string_view> groups;
  for (size_t i = 1; i < found.size(); ++i) groups.emplace_back(found[i].data(), found[i].size());
  return groups;
}

}  // namespace minke
