// Writes each table as an artifact at once, with tables for any set that has no machine code yet.
// LLVM runs on a thread of its own, and the artifact is written again when it is done.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "compiler/cluster/new_addresses.h"
#include "compiler/cluster/waiting.h"
#include "compiler/link/link.h"

namespace minke::cluster {

struct PublishOptions {
  std::string path;
  std::vector<Target> targets;
  std::string cache_folder;
};

class Publisher {
 public:
  explicit Publisher(PublishOptions options);

  // Cheap when nothing has changed. It also repairs a file that failed to be written, or that
  // somebody else has changed or deleted since.
  Result<> publish(const std::shared_ptr<const Table>& table);

  // For the last table, from its next publish() on. Returns whether any address differs.
  bool set_addresses(NewAddresses addresses);

  // LLVM cannot be interrupted, so destruction would wait for it.
  bool is_compiling() const;

 private:
  Result<> bring_up_to_date();
  Result<> link_table();
  Result<> finish_draft();
  Result<> write();
  void compile_when_asked(const std::stop_token& stop);
  Result<> compile(std::unique_lock<std::mutex>& lock);

  const PublishOptions options_;
  mutable std::mutex mutex_;
  std::condition_variable_any asked_;
  link::MatcherCache cache_;
  std::shared_ptr<const Table> table_;
  link::Addresses addresses_;         // They are newer than those in table_.
  std::optional<link::Draft> draft_;  // Of table_.
  std::string bytes_;
  bool is_finished_ = false;  // bytes_ is draft_ with addresses_.
  bool wants_compiler_ = false;
  bool compiling_ = false;
  std::string file_stamp_;  // Of the file when it last held bytes_. Empty if it does not.
  std::jthread compiler_;
};

}  // namespace minke::cluster
