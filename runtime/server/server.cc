#include "runtime/server/server.h"

#include <sys/signalfd.h>

#include <algorithm>
#include <csignal>

#include "runtime/base/log.h"
#include "runtime/base/text.h"
#include "runtime/proxy/labels.h"
#include "runtime/server/admin_listener.h"
#include "runtime/server/backoff.h"
#include "runtime/server/certificate_store.h"
#include "runtime/server/file_watch.h"
#include "runtime/server/load_shedder.h"
#include "runtime/server/ports.h"
#include "runtime/server/resources.h"
#include "runtime/server/worker_pool.h"

namespace minke::server {
namespace {

using TablePtr = std::shared_ptr<const proxy::LoadedTable>;

constexpr std::chrono::seconds kUpkeepInterval{1};

sigset_t handled_signals() {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&set, number);
  return set;
}

void warn_of_local_addresses(const Artifact& artifact, const proxy::Settings& settings) {
  const auto is_local = [&](const format::Endpoint& endpoint) {
    const auto address = net::Address::parse(artifact.text(endpoint.host));
    return address && address->is_local();
  };
  const auto found = std::ranges::find_if(artifact.backends, [&](const format::Backend& backend) {
    return !proxy::may_be_local(backend, settings) &&
           std::ranges::any_of(slice(artifact.endpoints, backend.endpoints), is_local);
  });
  if (found == artifact.backends.end()) return;
  log::warning(
      "loopback and link-local addresses, such as one of {}, are left out without "
      "--allow-local-backends",
      proxy::backend_label(artifact, *found));
}

void log_table(std::string_view verb, const proxy::LoadedTable& table) {
  const Artifact& artifact = table.artifact();
  const std::string& reason = table.router->fallback_reason();
  if (!reason.empty()) log::warning("native code is not used: {}", reason);
  log::info("{} {}: {}, {}, hash {}, {} matcher", verb, table.path,
            plural(artifact.routes.size(), "route"), plural(artifact.streams.size(), "stream"),
            artifact.hash(), name_of(table.router->matcher()));
}

class Server {
 public:
  Server(net::Loop& loop, Options options, proxy::Monitor& monitor)
      : loop_(loop), options_(std::move(options)), monitor_(monitor) {}

  Result<> start() {
    auto artifact = Artifact::load(options_.artifact);
    Result<TablePtr> table = artifact ? make_table(std::move(*artifact)) : fail(artifact);
    return table ? start_with(std::move(*table)) : fail(table);
  }

 private:
  Result<TablePtr> make_table(std::shared_ptr<const Artifact> artifact) const {
    return proxy::LoadedTable::create(std::move(artifact), options_.matcher, options_.artifact);
  }

  Result<> start_with(TablePtr table) {
    if (auto usable = check_certificate_flags(*table); !usable) return usable;
    auto store = CertificateStore::create(options_.certificates);
    if (!store) return fail(store);
    certificates_ = std::move(*store);
    auto admin_socket = bind_admin();
    if (!admin_socket) return fail(admin_socket);
    if (auto started = workers_.start(options_, shared_, monitor_); !started) return started;
    if (auto installed = install(std::move(table)); !installed) return installed;
    log_table("loaded", *table_);
    if (auto open = ports_.follow_plan(/*is_start=*/true); !open) return open;
    if (auto open = start_admin(std::move(*admin_socket)); !open) return open;
    upkeep();
    log::info("ready: {} on {}", plural(options_.workers, "worker"), workers_.io_name());
    return {};
  }

  // Whether anything may need a certificate. Ingresses have TLS only where a flag opens its port.
  bool has_tls(const proxy::LoadedTable& table) const {
    return table.artifact().details != nullptr ||
           std::ranges::count(options_.bindings, kTlsPort, &Binding::port) > 0;
  }

  Result<> check_certificate_flags(const proxy::LoadedTable& table) const {
    const CertificateOptions& given = options_.certificates;
    if (has_tls(table) || (given.folder.empty() && given.default_cert.empty())) return {};
    return fail("for Ingresses, --tls-dir and --default-cert need --listen-tls");
  }

  // Before the workers start, since they must know its address. No socket means no listener.
  Result<Fd> bind_admin() {
    if (!options_.admin) return Fd();
    auto group = net::listen_on(*options_.admin, 1);
    if (!group && !options_.admin_is_optional) return fail(group);
    if (!group) {
      log::warning("{}; there is no admin listener without --admin", group.error());
      return Fd();
    }
    options_.settings.admin = group->address;
    return std::move(group->sockets.front());
  }

  Result<> start_admin(Fd socket) {
    if (!socket) return {};
    auto loop = net::Loop::create();
    if (!loop) return fail(loop);
    log::info("listening for admin on {}", options_.settings.admin.to_string());
    admin_.emplace(std::move(*loop), std::move(socket), options_.settings.limits,
                   resources_.admin_connections(), shared_.health, monitor_, table_);
    return {};
  }

  Result<> install(TablePtr table) {
    const Result<size_t> ports = ports_.plan(*table);
    if (!ports) return fail(ports);
    // The old table goes last, so that this thread unmaps it and not a worker.
    const TablePtr old = std::exchange(table_, std::move(table));
    warn_of_local_addresses(table_->artifact(), options_.settings);
    shared_.capacity.set_limits(resources_.for_traffic(options_.settings.limits, options_.workers,
                                                       std::max<size_t>(*ports, 2)));
    publish();
    monitor_.on_table(*table_);
    if (admin_) admin_->use(table_);
    return {};
  }

  void publish() {
    workers_.use(table_, certificates_->keyring_for(*table_, has_tls(*table_)));
    monitor_.on_certificates(certificates_->statuses());
  }

  enum class Prompt : uint8_t { kFileChange, kSignal, kRetry };

  void on_file_change() { reload(Prompt::kFileChange); }

  void reload(Prompt prompt) {
    if (draining_) return;
    auto artifact = Artifact::load(options_.artifact);
    const bool same = artifact && (*artifact)->hash() == table_->artifact().hash();
    if (same && prompt != Prompt::kSignal && !reload_backoff_) return;
    Result<TablePtr> table = artifact ? make_table(std::move(*artifact)) : fail(artifact);
    const Result<> done = table ? install(std::move(*table)) : fail(table);
    if (done || prompt != Prompt::kRetry) reload_backoff_ = {};
    if (!done) {
      if (!reload_backoff_.note(done.error())) return;
      monitor_.on_reload_failure(done.error());
      return log::error("reload failed, and the last good table stays: {}", done.error());
    }
    follow_ports();
    log_table("reloaded", *table_);
  }

  void upkeep() {
    if (reload_backoff_.retry_is_due()) reload(Prompt::kRetry);
    if (certificates_->refresh()) publish();
    follow_ports();
    upkeep_timer_.start(kUpkeepInterval);
  }

  void follow_ports() {
    std::ignore = ports_.follow_plan(/*is_start=*/false);
    monitor_.on_ports(ports_.statuses());
  }

  void read_signal() {
    signalfd_siginfo info{};
    if (read(signals_.get(), &info, sizeof info) != sizeof info) return;
    if (info.ssi_signo == SIGHUP) return reload(Prompt::kSignal);
    if (std::exchange(stopping_, true)) return cut_short();
    if (admin_) admin_->set_unready();
    // A balancer needs time to see that, and a person who typed ^C does not.
    const auto delay =
        options_.settings.limits.shutdown_delay * (info.ssi_signo == SIGTERM ? 1 : 0);
    if (delay.count() > 0)
      log::info("stopping: unready, and still accepting for {} ms", delay.count());
    stop_timer_.start(delay);
  }

  void next_stage_of_stopping() {
    if (std::exchange(draining_, true)) return cut_short();
    upkeep_timer_.stop();
    workers_.drain([this] { loop_.post([this] { loop_.stop(); }); });
    log::info("draining {}", plural(shared_.capacity.clients(), "connection"));
    stop_timer_.start(options_.settings.limits.drain_timeout);
  }

  void cut_short() {
    const size_t open = shared_.capacity.clients();
    if (open > 0) log::warning("closing {} in use", plural(open, "connection"));
    loop_.stop();
  }

  net::Loop& loop_;
  Options options_;
  proxy::Monitor& monitor_;
  const sigset_t signal_set_ = handled_signals();
  Fd signals_{signalfd(-1, &signal_set_, SFD_NONBLOCK | SFD_CLOEXEC)};
  net::Watch signal_watch_{loop_.poller(), signals_.get(),
                           net::Callback::to<&Server::read_signal>(this)};
  FileWatch file_watch_{loop_, options_.artifact, net::Callback::to<&Server::on_file_change>(this)};
  net::Timer upkeep_timer_{loop_.timers(), net::Callback::to<&Server::upkeep>(this)};
  net::Timer stop_timer_{loop_.timers(), net::Callback::to<&Server::next_stage_of_stopping>(this)};
  TablePtr table_;
  std::optional<CertificateStore> certificates_;
  Backoff reload_backoff_;
  bool stopping_ = false;
  bool draining_ = false;
  Resources resources_;
  proxy::SharedState shared_{
      proxy::Capacity([this] { loop_.post([this] { shedder_.relieve(); }); })};
  std::optional<AdminListener> admin_;
  WorkerPool workers_;
  Ports ports_{options_.bindings, workers_};
  LoadShedder shedder_{loop_, shared_.capacity, workers_};
};

}  // namespace

void block_signals() {
  const sigset_t set = handled_signals();
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

Result<> serve(Options options, proxy::Monitor& monitor) {
  const auto loop = net::Loop::create();
  if (!loop) return fail(loop);
  Server server(**loop, std::move(options), monitor);
  if (auto started = server.start(); !started) return started;
  (*loop)->run();
  log::info("stopped");
  return {};
}

}  // namespace minke::server
