#include "runtime/server/file_watch.h"

#include <sys/inotify.h>
#include <sys/stat.h>

#include <filesystem>

namespace minke::server {
namespace {

constexpr std::chrono::milliseconds kPollInterval{250};

}  // namespace

FileStamp FileStamp::of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_dev, status.st_ino, status.st_size,
          status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

FileWatch::FileWatch(net::Loop& loop, std::string path, net::Callback on_change)
    : path_(std::move(path)),
      name_(std::filesystem::path(path_).filename()),
      on_change_(on_change),
      reported_(FileStamp::of(path_)),
      events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)),
      watch_(loop.poller(), events_.get(), net::Callback::to<&FileWatch::read_events>(this)),
      timer_(loop.timers(), net::Callback::to<&FileWatch::poll>(this)) {
  const auto folder = std::filesystem::path(path_).parent_path() / ".";
  inotify_add_watch(events_.get(), folder.c_str(), IN_CLOSE_WRITE | IN_MOVED_TO);
  timer_.start(kPollInterval);
}

void FileWatch::read_events() {
  alignas(inotify_event) char space[4096];
  const ssize_t size = read(events_.get(), space, sizeof space);
  bool named = false;
  bool moved = false;
  for (ssize_t at = 0; at < size;) {
    const auto* const event = reinterpret_cast<const inotify_event*>(space + at);
    named |= event->len > 0 && name_ == event->name;
    moved |= (event->mask & IN_MOVED_TO) != 0;
    at += sizeof *event + event->len;
  }
  if (named || (moved && FileStamp::of(path_).inode != reported_.inode)) report();
}

// A file that is still being written differs from one poll to the next.
void FileWatch::poll() {
  const FileStamp stamp = FileStamp::of(path_);
  if (std::exchange(polled_, stamp) == stamp && stamp != reported_) report();
  timer_.start(kPollInterval);
}

void FileWatch::report() {
  reported_ = FileStamp::of(path_);
  on_change_();
}

}  // namespace minke::server
