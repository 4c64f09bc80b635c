#pragma once

#include <openssl/types.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/base/fd.h"
#include "runtime/base/host_port.h"
#include "runtime/base/result.h"
#include "runtime/net/address.h"

namespace minke::fetch {

// The authorities whose certificates are believed.
using Trust = std::shared_ptr<SSL_CTX>;

// With no file, the system's.
Result<Trust> load_trust(const std::string& ca_file = "");

// It takes any certificate.
Result<Trust> blind_trust();

// A connection whose calls block, until they are done or `give_up` says so.
class Connection {
 public:
  explicit Connection(std::function<bool()> give_up) : give_up_(std::move(give_up)) {}

  // Tries each of the server's addresses in turn. Looking up its name cannot be given up.
  Result<> connect(const HostPort& server);

  // Checks that the server's certificate is trusted, and is for `host`.
  Result<> start_tls(const Trust& trust, const std::string& host);

  Result<> write(std::string_view bytes);

  // Appends what comes next. False at the end.
  Result<bool> read(std::string& into);

 private:
  struct FreeTls {
    void operator()(SSL* tls) const;
  };

  Result<> connect_to(const net::Address& address);
  Result<> wait_for(short events) const;

  // Repeats a call to OpenSSL or to the socket until it gets somewhere, and returns its result.
  Result<size_t> persist(short events, const std::function<ssize_t()>& call) const;
  Result<> after_tls_failure(int result) const;

  std::function<bool()> give_up_;
  Fd socket_;
  std::unique_ptr<SSL, FreeTls> tls_;
};

}  // namespace minke::fetch
