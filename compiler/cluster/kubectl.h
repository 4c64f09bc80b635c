// minke reaches a cluster only through kubectl, so every context and credential plugin works, and
// minke never holds a credential.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "compiler/cluster/api_error.h"
#include "compiler/cluster/waiting.h"
#include "runtime/base/fd.h"
#include "runtime/base/scratch_folder.h"

namespace minke::cluster {

struct Kubectl {
  std::string context;
  std::string kubeconfig;

  std::vector<std::string> command(std::vector<std::string> arguments) const;

  // On a terminal, makes one request that a credential plugin may interrupt with questions. The
  // proxy then finds its token cached.
  Result<> sign_in() const;
};

// One `kubectl proxy`. Whoever reaches its socket has the user's rights in the cluster, so the
// socket lies in a private folder. Safe on any thread.
class KubectlProxy {
 public:
  explicit KubectlProxy(Kubectl kubectl) : kubectl_(std::move(kubectl)) {}

  // Starts kubectl if it is not running.
  Answer<Fd> connect(const std::stop_token& stop = {});

  // kubectl reads its configuration once. After this call, a new one soon takes its place, in case
  // the credentials or the server's address have changed.
  void renew();

 private:
  Answer<> start(const std::stop_token& stop);
  void run(const std::stop_token& stop);
  std::string socket_path() const { return folder_.path() / "api"; }

  const Kubectl kubectl_;
  ScratchFolder folder_;
  std::mutex starting_;  // Held while kubectl is replaced.

  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool listening_ = false;
  bool outdated_ = false;
  std::optional<ApiError> ended_;
  Clock::time_point started_at_;
  std::jthread thread_;
};

}  // namespace minke::cluster
