#include "cli/core/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cwchar>

#include "runtime/base/text.h"

namespace minke::cli {
namespace {

int output_errno = 0;

bool takes_escapes(int fd) {
  const char* terminal = std::getenv("TERM");
  return ::isatty(fd) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void report(Style style, std::string_view label, std::string_view message) {
  print_error(fmt::format("{} {}\n", Painter::for_errors()(style, label), printable(message)));
}

// A parent may have left the stream non-blocking. Gives 0, or else errno.
int write_waiting(int fd, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = ::write(fd, text.data(), text.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) return errno;
    if (pollfd stream{.fd = fd, .events = POLLOUT}; count < 0) ::poll(&stream, 1, -1);
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return 0;
}

}  // namespace

void guard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Else the next file or socket would take a closed stream's number, and get its messages.
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

void print(std::string_view text) {
  if (output_errno == 0) output_errno = write_waiting(STDOUT_FILENO, text);
}

void print_error(std::string_view text) { write_waiting(STDERR_FILENO, text); }

Result<> check_printed() {
  if (output_errno == 0 || output_errno == EPIPE) return {};
  errno = output_errno;
  return fail("cannot write to standard output: {}", errno_text());
}

void report_error(std::string_view message) { report(Style::kRed, "error:", message); }
void report_warning(std::string_view message) { report(Style::kYellow, "warning:", message); }
void report_note(std::string_view message) { report(Style::kBlue, "note:", message); }

Painter::Painter(int fd) {
  const char* no_color = std::getenv("NO_COLOR");
  enabled_ = takes_escapes(fd) && (no_color == nullptr || *no_color == '\0');
}

Painter Painter::for_output() { return Painter(STDOUT_FILENO); }
Painter Painter::for_errors() { return Painter(STDERR_FILENO); }

std::string Painter::operator()(Style style, std::string_view text) const {
  constexpr std::array kCodes = {"1", "2", "1;31", "1;33", "1;32", "1;34"};
  if (!enabled_) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(style)], text);
}

size_t display_width(const std::string& text) {
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return text.size();
  static const locale_t kUtf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t usual = ::uselocale(kUtf8);
  std::wstring wide(text.size() + 1, L'\0');
  const char* rest = text.c_str();
  std::mbstate_t state{};
  std::mbsrtowcs(wide.data(), &rest, text.size(), &state);
  const int width = ::wcswidth(wide.c_str(), wide.size());
  ::uselocale(usual);
  return width >= 0 ? width : text.size();
}

std::vector<std::string> align_columns(const std::vector<std::vector<std::string>>& rows,
                                       std::string_view indent) {
  // One huge cell must not pad every other row.
  constexpr size_t kWidestColumn = 60;
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(display_width(row[i]), kWidestColumn));
    }
  }
  std::vector<std::string> lines;
  for (const auto& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      line += row[i];
      line.append(widths[i] - std::min(widths[i], display_width(row[i])) + 2, ' ');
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
  if (now < next_ || !takes_escapes(STDERR_FILENO)) return;
  next_ = now + std::chrono::milliseconds(100);
  shown_ = true;
  print_error(fmt::format("\r{} {}/{}\x1b[K", label_, done, total));
}

}  // namespace minke::cli
