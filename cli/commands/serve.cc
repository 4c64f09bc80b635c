#include <algorithm>

#include "cli/core/command.h"
#include "cli/monitor/monitor_flags.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"
#include "runtime/server/server.h"

namespace minke::cli {
namespace {

constexpr uint16_t kDefaultAdminPort = 9901;
constexpr const char* kLoopback = "127.0.0.1";

// "HOST:PORT", or for `default_host`, ":PORT" or "PORT".
Result<> read_listen_address(const std::string& text, const char* default_host,
                             std::optional<HostPort>& target) {
  const bool bare_port = !text.empty() && std::ranges::all_of(text, is_digit);
  auto address = parse_host_port(bare_port ? ":" + text : text);
  if (!address) return fail(address);
  if (address->host.empty()) address->host = default_host;
  target = std::move(*address);
  return {};
}

Result<> read_networks(const std::string& list, std::vector<net::Network>& networks) {
  for (const std::string_view item : split(list, ',')) {
    const auto network = net::Network::parse(trim(item));
    if (!network) return fail(network);
    networks.push_back(*network);
  }
  return {};
}

Result<> read_resolver(const std::string& text, std::vector<net::Address>& servers) {
  const auto where = parse_host_port(text, 53);
  if (!where) return fail(where);
  const auto address = net::Address::parse(where->host, where->port);
  if (!address) return fail("\"{}\" is not an IP address", where->host);
  servers.push_back(*address);
  return {};
}

class Serve : public Command {
 public:
  void declare(Flags& flags) override {
    flags
        .argument("FILE", options_.artifact,
                  "An artifact from minke compile; reloaded when it changes")
        .required = true;
    declare_listeners(flags);
    declare_engine(flags);
    declare_certificates(flags);
    declare_backends(flags);
    monitor_flags_.declare(flags);
    declare_limits(flags);
    declare_timeouts(flags);
  }

  Result<int> run() override {
    if (const auto checked = check(); !checked) return fail(checked);
    options_.matcher = matcher_ == "native" ? MatcherKind::kNative : MatcherKind::kTable;
    if (io_ != "epoll") options_.io = io_ == "auto" ? net::Io::kAuto : net::Io::kUring;
    server::block_signals();
    const auto monitor = monitor_flags_.create(options_.admin);
    if (!monitor) return fail(monitor);
    if (const auto served = server::serve(options_, **monitor); !served) return fail(served);
    return kExitFine;
  }

 private:
  void declare_listeners(Flags& flags) {
    flags.group("Listeners");
    flags
        .custom(
            "--listen", "ADDR", [this](const auto& text) { return bind(server::kHttpPort, text); },
            "For HTTP, or a Gateway's port 80; for Ingresses with no --listen-tls, the Claim's "
            "address or :8080")
        .keeps_order = true;
    flags
        .custom(
            "--listen-tls", "ADDR",
            [this](const auto& text) { return bind(server::kTlsPort, text); },
            "For HTTPS and streams chosen by SNI, or a Gateway's port 443")
        .keeps_order = true;
    Flag& any_port = flags.custom(
        "--bind", "PORT=ADDR", [this](const auto& text) { return read_binding(text); },
        "For any port of the table; by default its own number, on the first address's host");
    any_port.repeatable = any_port.keeps_order = true;
    flags
        .custom(
            "--admin", "ADDR", [this](const auto& text) { return read_admin(text); },
            "For probes, metrics and the debug page, or off; a port alone is on loopback")
        .default_text = to_string(*options_.admin);
    flags.toggle("--proxy-protocol", options_.settings.proxy_protocol,
                 "Require a PROXY header, version 1 or 2, from every client");
    flags
        .custom(
            "--trusted-proxies", "CIDR,...",
            [this](const auto& text) {
              return read_networks(text, options_.settings.trusted_proxies);
            },
            "Peers whose X-Forwarded-* fields are kept")
        .repeatable = true;
  }

  void declare_engine(Flags& flags) {
    flags.group("Engine");
    flags
        .number<size_t>("--workers", options_.workers, 1, 1024,
                        "Threads; by default, one for each core")
        .default_text = "";
    flags.choice("--matcher", matcher_, {"native", "table"},
                 "With table, the artifact's code never runs");
    flags.choice("--io", io_, {"auto", "epoll", "io_uring"},
                 "With auto, io_uring where the kernel allows it");
  }

  void declare_certificates(Flags& flags) {
    server::CertificateOptions& certificates = options_.certificates;
    flags.group("Certificates");
    flags.option("--tls-dir", "DIR", certificates.folder,
                 "Holds NAMESPACE/SECRET/tls.crt and tls.key");
    flags.option("--default-cert", "PATH", certificates.default_cert,
                 "For names that have no other: a PEM file, or a folder with tls.crt and tls.key");
    flags.option("--default-key", "FILE", certificates.default_key,
                 "Its key, if that is in another file");
  }

  void declare_backends(Flags& flags) {
    flags.group("Backends");
    flags
        .custom(
            "--resolver", "ADDR",
            [this](const auto& text) { return read_resolver(text, options_.settings.resolvers); },
            "A DNS server, in place of those in /etc/resolv.conf")
        .repeatable = true;
    flags.toggle("--allow-local-backends", options_.settings.allow_local_backends,
                 "Take loopback and link-local addresses from objects and from DNS");
  }

  void declare_limits(Flags& flags) {
    GatewayLimits& limits = options_.settings.limits;
    flags.group("Limits");
    flags.number<size_t>("--max-head-bytes", limits.max_head_bytes, 256, 1 << 20,
                         "Of a request or response");
    flags.number<size_t>("--max-headers", limits.max_headers, 1, 10'000, "Fields in a request");
    flags.number<size_t>("--max-connections", limits.max_connections, 1, 100'000'000,
                         "From clients; by default, three quarters of the free descriptors");
    flags.number<size_t>("--max-buffer-bytes", limits.max_buffer_bytes, 1 << 20, size_t{1} << 40,
                         "For all requests in transit; by default, a quarter of the memory limit");
    flags.number<uint32_t>("--max-streams", limits.max_streams, 1, 10'000,
                           "At once on an HTTP/2 connection");
    flags.number<uint32_t>("--reset-burst", limits.reset_burst, 1, 1'000'000,
                           "HTTP/2 streams that a connection may reset at once");
    flags.number<uint32_t>("--reset-rate", limits.reset_rate, 1, 1'000'000,
                           "And each second after that");
  }

  void declare_timeouts(Flags& flags) {
    GatewayLimits& limits = options_.settings.limits;
    flags.group("Timeouts");
    flags.duration("--head-timeout", limits.head_timeout,
                   "For a handshake, and for a request's head");
    flags.duration("--idle-timeout", limits.idle_timeout, "For a client's idle connection");
    flags.duration("--backend-idle-timeout", limits.backend_idle_timeout,
                   "For a pooled connection");
    flags.duration("--connect-timeout", limits.connect_timeout, "To connect to a backend");
    flags.duration("--response-timeout", limits.response_timeout, "For a response's head");
    flags.duration("--body-timeout", limits.body_timeout, "Of silence within a body");
    flags.duration("--shutdown-delay", limits.shutdown_delay,
                   "After SIGTERM, unready but still accepting");
    flags.duration("--drain-timeout", limits.drain_timeout, "Then, for open requests to finish");
  }

  Result<> read_binding(const std::string& text) {
    const size_t equals = text.find('=');
    const auto port = parse_integer<uint16_t>(std::string_view(text).substr(0, equals));
    if (equals == text.npos || port.value_or(0) == 0)
      return fail("\"{}\" is not PORT=ADDR, such as 8443=127.0.0.1:9443", text);
    return bind(*port, text.substr(equals + 1));
  }

  Result<> bind(uint16_t port, const std::string& text) {
    std::optional<HostPort> address;
    if (auto read = read_listen_address(text, "", address); !read) return read;
    // As with any flag, the last value counts.
    std::erase_if(options_.bindings, [&](const server::Binding& one) { return one.port == port; });
    options_.bindings.push_back({port, std::move(*address)});
    return {};
  }

  Result<> read_admin(const std::string& text) {
    options_.admin_is_optional = false;
    options_.admin.reset();
    return text == "off" ? Result<>() : read_listen_address(text, kLoopback, options_.admin);
  }

  Result<> check() const {
    const server::CertificateOptions& certificates = options_.certificates;
    if (certificates.default_cert.empty() && !certificates.default_key.empty())
      return fail("--default-key needs --default-cert");
    const GatewayLimits& limits = options_.settings.limits;
    const auto shortest =
        std::min({limits.head_timeout, limits.idle_timeout, limits.connect_timeout,
                  limits.response_timeout, limits.body_timeout});
    if (shortest.count() > 0) return {};
    return fail("the head, idle, connect, response and body timeouts must be above 0");
  }

  server::Options options_{.admin = HostPort{kLoopback, kDefaultAdminPort},
                           .admin_is_optional = true,
                           .workers = core_count()};
  std::string matcher_ = "native";
  std::string io_ = "epoll";
  MonitorFlags monitor_flags_;
};

const Registration<Serve> kServe({
    .name = "serve",
    .summary = "Run the gateway",
    .examples = {"minke serve routes.minke --listen 127.0.0.1:8080",
                 "minke serve routes.minke --listen :80 --listen-tls :443 --tls-dir certificates",
                 "minke serve edge.minke --listen 127.0.0.1:8080 --bind 5432=127.0.0.1:15432"},
});

}  // namespace
}  // namespace minke::cli
