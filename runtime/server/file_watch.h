#pragma once

#include <cstdint>
#include <string>

#include "runtime/net/loop.h"

namespace minke::server {

// Tells one version of a file from another, through any links. All zero if there is no file.
struct FileStamp {
  static FileStamp of(const std::string& path);
  bool operator==(const FileStamp&) const = default;

  uint64_t device = 0;
  uint64_t inode = 0;
  int64_t size = 0;
  int64_t changed_ns = 0;
};

// Calls back when a file may have changed: by a rename, a write in place, or the swap of a link on
// the way to it. inotify on its folder makes that immediate, and polling finds what inotify misses.
class FileWatch {
 public:
  FileWatch(net::Loop& loop, std::string path, net::Callback on_change);

 private:
  void read_events();
  void poll();
  void report();

  std::string path_;
  std::string name_;
  net::Callback on_change_;
  FileStamp reported_;
  FileStamp polled_;
  Fd events_;
  net::Watch watch_;
  net::Timer timer_;
};

}  // namespace minke::server
