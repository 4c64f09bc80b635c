#include "runtime/observe/access_log.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "runtime/base/log.h"
#include "runtime/base/text.h"
#include "runtime/observe/access_line.h"

namespace minke::observe {
namespace {

constexpr size_t kBatchLines = 512;
constexpr std::chrono::milliseconds kLogDelay{100};

Fd open_log(const std::string& path) {
  // Opening these by name fails on a socket, and on a pipe that another user made.
  if (path == "-" || path == "/dev/stdout") return Fd(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  if (path == "/dev/stderr") return Fd(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  return Fd(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0640));
}

bool is_regular(const Fd& output) {
  struct stat info{};
  return fstat(output.get(), &info) == 0 && S_ISREG(info.st_mode);
}

// Whole lines, and if it can, few enough that a pipe takes them in one piece, between no other's.
std::string_view first_lines(std::string_view lines) {
  const size_t end = lines.rfind('\n', PIPE_BUF - 1);
  return lines.substr(0, (end != std::string_view::npos ? end : lines.find('\n')) + 1);
}

}  // namespace

class AccessLog::Writer {
 public:
  Writer(std::string path, Fd file) : path_(std::move(path)), file_(std::move(file)) {}

  void run() {
    outbox.run(kLogDelay, [this] {
      clock_.follow();
      size_t count = 0;
      const bool whole = outbox.take_batch([&](const Event& event) {
        append_access_line(lines_, event, clock_);
        ++count;
      });
      if (count > 0) write_batch(count);
      lines_.clear();
      return whole;
    });
  }

  Outbox outbox{kQueueLines, kBatchLines};
  Counter written;
  Counter failed;

 private:
  void write_batch(size_t count) {
    follow_rotation();
    std::string_view rest = lines_.view();
    // A line that a full disk tore is ended first, so that it spoils no other.
    std::string_view line_end = torn_ ? "\n" : "";
    const bool done = write(line_end) && write(rest);
    if (!done && !failing_)
      log::warning("access log lines are being dropped: {}: {}", path_,
                   outbox.out_of_time() ? "it is still blocked at exit" : errno_text());
    failing_ = !done;
    const size_t lost = std::ranges::count(rest, '\n');
    written.add(count - lost);
    failed.add(lost);
  }

  // Leaves in `lines` what it could not write.
  bool write(std::string_view& lines) {
    while (!lines.empty() && !outbox.out_of_time()) {
      if (pollfd output{.fd = file_.get(), .events = POLLOUT}; poll(&output, 1, 50) <= 0) continue;
      const std::string_view piece = is_regular_ ? lines : first_lines(lines);
      const ssize_t count = ::write(file_.get(), piece.data(), piece.size());
      if (count < 0 && errno != EAGAIN && errno != EINTR) return false;
      if (count <= 0) continue;
      torn_ = lines[count - 1] != '\n';
      lines.remove_prefix(count);
    }
    return lines.empty();
  }

  void follow_rotation() {
    struct stat opened{}, named{};
    if (path_ == "-" || !is_regular_ || fstat(file_.get(), &opened) != 0) return;
    if (stat(path_.c_str(), &named) == 0 && named.st_ino == opened.st_ino) return;
    if (Fd fresh = open_log(path_)) file_ = std::move(fresh);
    is_regular_ = is_regular(file_);
  }

  std::string path_;
  Fd file_;
  bool is_regular_ = is_regular(file_);  // Such a file takes a write of any size in one piece.
  WallClock clock_;
  net::Buffer lines_;
  bool torn_ = false;
  bool failing_ = false;
};

Result<std::unique_ptr<AccessLog>> AccessLog::open(const std::string& path) {
  Fd file = open_log(path);
  if (!file) {
    return fail("cannot open the access log {}: {}", path,
                errno == ENXIO ? "it is a socket, or a pipe that nothing reads" : errno_text());
  }
  return std::make_unique<AccessLog>(std::make_shared<Writer>(path, std::move(file)));
}

AccessLog::AccessLog(std::shared_ptr<Writer> writer)
    : writer_(std::move(writer)), sender_(writer_->outbox, [owned = writer_] { owned->run(); }) {}

EventQueue& AccessLog::add_queue() { return writer_->outbox.add_queue(); }
uint64_t AccessLog::written() const { return writer_->written.get(); }
uint64_t AccessLog::dropped() const { return writer_->outbox.dropped() + writer_->failed.get(); }

}  // namespace minke::observe
