// What minke did not read, in the words that all commands share.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/objects/manifests.h"
#include "runtime/base/json_fwd.h"

namespace minke::cli {

// What the inputs of a report left unread. Each is listed once, with all its environments.
class UnreadList {
 public:
  struct Item {
    manifest::Unread unread;
    std::vector<std::string> environments;

    // "HelmRelease/shop/api: remote: add --fetch"
    std::string message() const;
  };

  void add(const manifest::Manifests& read, const std::string& environment = "");

  const std::vector<Item>& entries() const { return entries_; }
  bool empty() const { return entries_.empty(); }

  // "not read: 3 HelmReleases (remote: add --fetch)", fit for a terminal. Empty if all was read.
  std::string summary() const;
  // The same on a line of its own.
  std::string line() const { return empty() ? "" : summary() + "\n"; }
  Json json() const;

 private:
  void add(const manifest::Unread& unread, const std::string& environment);

  std::vector<Item> entries_;
  std::map<std::string, size_t> indexes_;
};

}  // namespace minke::cli
