#include "cli/core/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/file.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

int output_errno = 0;

void report(Style style, std::string_view label, std::string_view message) {
  print_error(fmt::format("{} {}\n", Painter::for_errors()(style, label), printable(message)));
}

size_t character_count(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) output_errno = errno;
}

void print_error(std::string_view text) {
  // Both streams often lead to one place, and should arrive there in order.
  if (std::fflush(stdout) != 0) output_errno = errno;
  write_all(STDERR_FILENO, text);
}

Result<> flush_output() {
  if (std::fflush(stdout) != 0) output_errno = errno;
  if (output_errno == 0 || output_errno == EPIPE) return {};
  errno = output_errno;
  return fail("cannot write to standard output: {}", errno_text());
}

void report_error(std::string_view message) { report(Style::kRed, "error:", message); }
void report_warning(std::string_view message) { report(Style::kYellow, "warning:", message); }
void report_note(std::string_view message) { report(Style::kBlue, "note:", message); }

Painter::Painter(int fd) {
  const char* no_color = std::getenv("NO_COLOR");
  enabled_ = ::isatty(fd) != 0 && (no_color == nullptr || *no_color == '\0');
}

Painter Painter::for_output() { return Painter(STDOUT_FILENO); }
Painter Painter::for_errors() { return Painter(STDERR_FILENO); }

std::string Painter::operator()(Style style, std::string_view text) const {
  constexpr std::array kCodes = {"1", "2", "1;31", "1;33", "1;32", "1;34"};
  if (!enabled_) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(style)], text);
}

std::vector<std::string> align_columns(const std::vector<std::vector<std::string>>& rows,
                                       std::string_view indent) {
  // One huge cell must not pad every other row.
  constexpr size_t kWidestColumn = 60;
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(character_count(row[i]), kWidestColumn));
    }
  }
  std::vector<std::string> lines;
  for (const auto& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      line += row[i];
      line.append(widths[i] - std::min(widths[i], character_count(row[i])) + 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines.push_back(line + "\n");
  }
  return lines;
}

Progress::~Progress() {
  if (shown_) print_error("\r\x1b[K");
}

void Progress::update(size_t done, size_t total) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_ || ::isatty(STDERR_FILENO) == 0) return;
  next_ = now + std::chrono::milliseconds(100);
  shown_ = true;
  print_error(fmt::format("\r{} {}/{}\x1b[K", label_, done, total));
}

}  // namespace minke::cli
