// The controller: follows a cluster, and keeps an artifact, a folder of Secrets and the objects'
// status current.
//
//   followers -> mirror -> builder -> secret folder, publisher -> write-back
#pragma once

#include <list>
#include <memory>
#include <set>
#include <string>
#include <thread>

#include "compiler/cluster/builder.h"
#include "compiler/cluster/follower.h"
#include "compiler/cluster/publisher.h"
#include "compiler/cluster/secret_folder.h"
#include "compiler/cluster/write_back.h"

namespace minke::cluster {

struct SyncOptions {
  Kubectl kubectl;
  driver::BuildOptions build;
  PublishOptions publish;
  std::string tls_folder;  // Empty: Secrets are not read at all.
  AddressOptions address;
  bool write_back = true;
};

// Works on threads of its own for as long as it exists.
class Sync {
 public:
  // Fails only for what waiting cannot mend.
  static Result<std::unique_ptr<Sync>> start(SyncOptions options);

  Sync(SyncOptions options, std::unique_ptr<ApiClient> client, std::optional<SecretFolder> secrets);

  bool is_compiling() const { return publisher_.is_compiling(); }

 private:
  void run(const std::stop_token& stop);
  bool follow(const Changes& changes);
  Result<> publish();
  void publish_with_secrets();
  void repair();
  void log_failure(const Result<>& outcome);
  void report();
  void log_news(const std::vector<Finding>& findings, const std::vector<std::string>& notes);

  const SyncOptions options_;
  const std::vector<Listing> listings_;
  const std::unique_ptr<ApiClient> client_;
  Mirror mirror_;
  Discovery discovery_;
  std::optional<SecretFolder> secrets_;
  Builder builder_;
  Publisher publisher_;
  std::optional<WriteBack> write_back_;
  std::list<Follower> followers_;

  std::shared_ptr<const driver::Build> build_;  // The last that was not refused.
  bool is_published_ = false;
  std::shared_ptr<const Served> served_;
  std::set<std::string> logged_;
  Clock::time_point next_repair_;
  std::string last_failure_;
  std::jthread thread_;
};

}  // namespace minke::cluster
