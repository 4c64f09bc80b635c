#include "runtime/admin/admin.h"

#include <algorithm>

#include "runtime/admin/debug.h"
#include "runtime/admin/page.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/observe/metrics/exposition.h"

namespace minke::admin {
namespace {

using proxy::AdminRequest;
using proxy::AdminResponse;

// Trusted Types make the browser refuse any string that a script tries to use as markup.
constexpr std::string_view kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

AdminResponse refusal(int status, std::string_view reason) {
  return {status, "application/json", json_text({{"error", reason}})};
}

AdminResponse json_response(const Result<Json>& json) {
  return json ? AdminResponse{200, "application/json", json_text(*json)}
              : refusal(400, json.error());
}

}  // namespace

void Admin::on_table(const proxy::LoadedTable& table) {
  // Only this thread writes the count.
  if (history_.tables > 0) telemetry_.metrics().keep_only(table);
  telemetry_.metrics().retire(net::Clock::now(), settings_.retention);
  std::shared_ptr<const DebugTable> old;  // Freed after the lock is.
  const std::scoped_lock lock(mutex_);
  old.swap(decoded_);
  hash_in_use_ = table.artifact().hash();
  ++history_.tables;
  history_.reload_error.clear();
}

void Admin::on_reload_failure(std::string_view reason) {
  const std::scoped_lock lock(mutex_);
  ++history_.failed_reloads;
  history_.reload_error = reason;
}

void Admin::on_certificates(std::span<const proxy::CertificateStatus> all) {
  const std::scoped_lock lock(mutex_);
  history_.certificates.assign(all.begin(), all.end());
}

void Admin::on_ports(std::span<const proxy::PortStatus> all) {
  const std::scoped_lock lock(mutex_);
  history_.ports.assign(all.begin(), all.end());
}

AdminResponse Admin::on_admin_request(const AdminRequest& request) {
  AdminResponse response = answer(request);
  response.fields = {{"Content-Security-Policy", kContentPolicy},
                     {"X-Content-Type-Options", "nosniff"},
                     {"Cache-Control", "no-store"}};
  if (response.status == 405) response.fields.push_back({"Allow", "GET, HEAD"});
  return response;
}

AdminResponse Admin::answer(const AdminRequest& request) {
  if (request.method != "GET" && request.method != "HEAD")
    return refusal(405, "the admin listener changes nothing");
  if (!answers_to(request.host)) {
    return refusal(403, fmt::format("to be reached as {}, the admin listener needs --admin-host",
                                    request.host));
  }
  const std::string_view path = request.target.substr(0, request.target.find('?'));
  const Query query(request.target);
  observe::Metrics& metrics = telemetry_.metrics();
  if (path == "/metrics") {
    metrics.retire(net::Clock::now(), settings_.retention);
    return {200, std::string(observe::Exposition::kContentType), metrics_text(status_for(request))};
  }
  if (path == "/status") return json_response(status_json(status_for(request)));
  if (path == "/debug/routes")
    return json_response(debug_routes(*decoded(request.table), metrics, query));
  if (path == "/debug/backends")
    return json_response(debug_backends(*decoded(request.table), metrics, request.ejected, query));
  if (path == "/debug/explain") return json_response(debug_explain(*decoded(request.table), query));
  if (const auto file = page_file(path))
    return {200, std::string(file->content_type), std::string(file->text)};
  return refusal(404,
                 "try /, /metrics, /status, /debug/routes, /debug/backends, /debug/explain, /livez "
                 "or /readyz");
}

bool Admin::answers_to(std::string_view authority) const {
  if (!settings_.check_host) return true;
  const auto server = parse_host_port(to_lower(authority), 0);
  if (!server) return false;
  const std::string& host = server->host;
  const auto is_host = [&](const std::string& name) { return equals_ignoring_case(name, host); };
  return host.empty() || is_ip_address(host) || host == "localhost" ||
         host.ends_with(".localhost") || std::ranges::any_of(settings_.host_names, is_host);
}

Status Admin::status_for(const AdminRequest& request) {
  const std::scoped_lock lock(mutex_);
  return {request.table, request.ready, history_, telemetry_, request.ejected};
}

std::shared_ptr<const DebugTable> Admin::decoded(const proxy::LoadedTable& table) {
  const std::string hash = table.artifact().hash();
  if (const std::scoped_lock lock(mutex_); decoded_ && decoded_->hash == hash) return decoded_;
  // A reload does not wait for this.
  auto fresh = std::make_shared<const DebugTable>(table);
  const std::scoped_lock lock(mutex_);
  if (hash == hash_in_use_) decoded_ = fresh;
  return fresh;
}

}  // namespace minke::admin
