// The whole gateway: a worker thread for each core, a thread for the admin listener, and the
// calling thread, which follows signals and files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/host_port.h"
#include "runtime/net/loop.h"
#include "runtime/proxy/monitor.h"
#include "runtime/proxy/settings.h"
#include "runtime/router/router.h"

namespace minke::server {

inline constexpr uint16_t kDefaultPort = 8080;
inline constexpr uint16_t kHttpPort = 80;
inline constexpr uint16_t kTlsPort = 443;

// Where one of the table's ports listens.
struct Binding {
  uint16_t port = 0;
  HostPort address;
};

struct CertificateOptions {
  std::string folder;        // Of NAMESPACE/SECRET/tls.{crt,key}.
  std::string default_cert;  // A PEM file, or a folder that holds tls.crt and tls.key.
  std::string default_key;   // Empty if it is with the certificate.
};

struct Options {
  std::string artifact;
  std::vector<Binding> bindings;  // In the order of their flags, and one for a port at most.
  std::optional<HostPort> admin;
  bool admin_is_optional = false;  // A busy port is then only a warning.
  size_t workers = 1;
  MatcherKind matcher = MatcherKind::kNative;
  net::Io io = net::Io::kEpoll;
  CertificateOptions certificates;
  proxy::Settings settings;
};

// Keeps signals for serve() to read. Call it before any thread is started.
void block_signals();

// Until a signal has stopped it, and it has drained.
Result<> serve(Options options, proxy::Monitor& monitor);

}  // namespace minke::server
