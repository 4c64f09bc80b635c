// The whole gateway: a worker thread for each core, a thread for the admin listener, and the
// calling thread, which follows signals and files.
#pragma once

#include <optional>
#include <string>

#include "runtime/base/host_port.h"
#include "runtime/net/loop.h"
#include "runtime/proxy/observer.h"
#include "runtime/proxy/settings.h"
#include "runtime/router/router.h"

namespace minke::server {

inline constexpr uint16_t kDefaultPort = 8080;

struct CertificateOptions {
  std::string folder;        // Of NAMESPACE/SECRET/tls.{crt,key}.
  std::string default_cert;  // A PEM file, or a folder that holds tls.crt and tls.key.
  std::string default_key;   // Empty if it is with the certificate.
};

struct Options {
  std::string artifact;
  // With neither, the address of the artifact's Claim, or else every address, on kDefaultPort.
  std::optional<HostPort> listen;
  std::optional<HostPort> listen_tls;
  std::optional<HostPort> admin;
  bool admin_is_optional = false;  // A busy port is then only a warning.
  size_t workers = 1;
  MatcherKind matcher = MatcherKind::kNative;
  net::Io io = net::Io::kAuto;
  CertificateOptions certificates;
  proxy::Settings settings;
};

// Keeps signals for serve() to read. Call it before any thread is started.
void block_signals();

// Until a signal has stopped it, and it has drained.
Result<> serve(Options options, proxy::Monitor& monitor);

}  // namespace minke::server
