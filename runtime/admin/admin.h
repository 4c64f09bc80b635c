#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/admin/debug_table.h"
#include "runtime/admin/status.h"

namespace minke::admin {

struct Settings {
  // How long a series outlives its object: long enough for its last counts to be scraped.
  std::chrono::milliseconds retention{5 * 60'000};

  // A web page can point its own name at 127.0.0.1, and then read whatever answers there. So on
  // loopback, only addresses, localhost and these names are answered.
  bool check_host = true;
  std::vector<std::string> host_names;
};

// Watches the gateway, and answers for it on the admin listener. No request changes anything.
class Admin final : public proxy::Monitor {
 public:
  Admin(Settings settings, std::unique_ptr<observe::SpanExporter> exporter,
        std::unique_ptr<observe::AccessLog> access_log)
      : settings_(std::move(settings)), telemetry_(std::move(exporter), std::move(access_log)) {}

  proxy::Observer& observer_for(size_t /*worker*/) override { return telemetry_.add_worker(); }
  void on_table(const proxy::LoadedTable& table) override;
  void on_reload_failure(std::string_view reason) override;
  void on_certificates(std::span<const proxy::CertificateStatus> all) override;
  void on_ports(std::span<const proxy::PortStatus> all) override;
  proxy::AdminResponse on_admin_request(const proxy::AdminRequest& request) override;

 private:
  proxy::AdminResponse answer(const proxy::AdminRequest& request);
  bool answers_to(std::string_view authority) const;
  Status status_for(const proxy::AdminRequest& request);
  std::shared_ptr<const DebugTable> decoded(const proxy::LoadedTable& table);

  Settings settings_;
  observe::Telemetry telemetry_;

  std::mutex mutex_;  // Between the main thread and the admin's, for the rest.
  History history_;
  std::string hash_in_use_;
  std::shared_ptr<const DebugTable> decoded_;
};

}  // namespace minke::admin
