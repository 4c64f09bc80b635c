// Sends the requests of route tests to a running gateway of any make.
#pragma once

#include "cli/core/command.h"
#include "runtime/fetch/fetch.h"
#include "runtime/model/request.h"

namespace minke::cli {

class LiveGateway {
 public:
  void declare(Flags& flags);

  bool is_named() const { return plain_ || secure_; }

  // A request that may change something is sent only if the user has said so.
  bool may_send(const Request& request) const;

  // Call it once, before send().
  Result<> load_trust();

  // It connects only to the addresses that were named, and follows no redirect.
  Result<fetch::Answer> send(const Request& request) const;

 private:
  Result<> add_address(std::string_view text);

  std::optional<HostPort> plain_, secure_;  // The port 0 stands for each request's own.
  std::string ca_file_;
  bool is_insecure_ = false;
  bool sends_unsafe_ = false;
  std::chrono::milliseconds timeout_{10'000};
  fetch::Trust trust_;
};

}  // namespace minke::cli
