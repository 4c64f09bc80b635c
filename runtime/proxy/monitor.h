// What the gateway tells of itself as a whole, and how it has its admin requests answered.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include "runtime/proxy/observer.h"

namespace minke::proxy {

struct LoadedTable;  // In loaded_table.h: the artifact in use, and its router.

struct CertificateStatus {
  std::string name;  // "NAMESPACE/SECRET", or "default".
  bool loaded = false;
  std::chrono::system_clock::time_point expiry;
};

struct PortStatus {
  uint16_t port = 0;          // As the table numbers it.
  std::string_view protocol;  // "HTTP", "TLS" or "TCP".
  bool is_open = false;
};

struct BackendAddress {
  std::string backend;  // "shop/api:8000".
  std::string address;  // "10.0.0.1:8000".

  auto operator<=>(const BackendAddress&) const = default;
};

struct AdminRequest {
  std::string_view method;
  std::string_view target;
  std::string_view host;
  const LoadedTable& table;  // Holds for the call.
  bool ready = true;
  std::span<const BackendAddress> ejected;  // In order.
};

struct AdminResponse {
  int status = 404;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body = "not found\n";
  http::Fields fields;  // Any others. Their text must be static.
};

// Watches the whole gateway, and outlives its workers. This base class watches nothing.
class Monitor {
 public:
  virtual ~Monitor() = default;

  // On the main thread, once for each worker, before any of them runs.
  virtual Observer& observer_for(size_t /*worker*/) { return nobody_; }

  // On the main thread. The first table is reported too. Keep no reference to one.
  virtual void on_table(const LoadedTable& /*table*/) {}
  virtual void on_reload_failure(std::string_view /*reason*/) {}
  virtual void on_certificates(std::span<const CertificateStatus> /*all*/) {}
  virtual void on_ports(std::span<const PortStatus> /*all*/) {}

  // On the admin thread, for every target but /livez and /readyz. HEAD is answered as GET is.
  virtual AdminResponse on_admin_request(const AdminRequest& /*request*/) { return {}; }

 private:
  Observer nobody_;
};

}  // namespace minke::proxy
