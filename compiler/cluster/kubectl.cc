#include "compiler/cluster/kubectl.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "runtime/base/process.h"
#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

using Cause = ApiError::Cause;

constexpr std::chrono::seconds kStartTimeout{60};
// While the server is away, every request fails, and not each should cost a new kubectl.
constexpr std::chrono::seconds kShortestLife{5};
constexpr timeval kSendTimeout{.tv_sec = 30};

// Such as "E0102 15:04:05.123456 ...".
bool is_log_line(std::string_view line) {
  return line.size() > 5 && is_upper(line[0]) && parse_integer<int>(line.substr(1, 4)) &&
         line[5] == ' ';
}

// What kubectl said as it ended, without its warnings and log lines.
std::string last_words(const Finished& finished) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(finished.errors, '\n')) {
    if (!trim(line).empty() && !line.starts_with("Warning:") && !is_log_line(line))
      lines.emplace_back(trim(line));
  }
  return lines.empty() ? fmt::format("kubectl ended with status {}", finished.status)
                       : "kubectl proxy: " + join(lines, "; ");
}

// A pod's root file system is often read-only, but kubectl needs a home for its own cache.
Result<> create_folder(ScratchFolder& folder) {
  const Result<> created = folder.create();
  const char* home = ::secure_getenv("HOME");
  return created || (home != nullptr && folder.create(home)) ? Result<>() : created;
}

}  // namespace

std::vector<std::string> Kubectl::command(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "kubectl");
  if (!context.empty()) arguments.push_back("--context=" + context);
  if (!kubeconfig.empty()) arguments.push_back("--kubeconfig=" + kubeconfig);
  return arguments;
}

Result<> Kubectl::sign_in() const {
  if (::isatty(STDERR_FILENO) == 0) return {};
  const auto finished = run_program(command({"get", "--raw", "/api"}), {.attended = true});
  if (!finished) return fail(finished);
  if (finished->status != 0) return fail("kubectl cannot reach the cluster");
  return {};
}

Answer<Fd> KubectlProxy::connect(const std::stop_token& stop) {
  const std::scoped_lock lock(starting_);
  if (const Answer<> started = start(stop); !started) return std::unexpected(started.error());
  sockaddr_un address{.sun_family = AF_UNIX};
  socket_path().copy(address.sun_path, sizeof address.sun_path - 1);
  Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &kSendTimeout, sizeof kSendTimeout);
  if (socket && ::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0)
    return socket;
  const std::string reason = errno_text();
  renew();
  return api_failure("cannot reach kubectl proxy: " + reason);
}

void KubectlProxy::renew() {
  const std::scoped_lock lock(mutex_);
  outdated_ = true;
}

Answer<> KubectlProxy::start(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool is_young = thread_.joinable() && Clock::now() < started_at_ + kShortestLife;
  if (listening_ && !ended_ && (!outdated_ || is_young)) return {};
  if (!listening_ && ended_ && is_young) return std::unexpected(*ended_);
  lock.unlock();
  thread_ = {};  // Kills the old kubectl, and waits for it.

  // A cleaner of temporary files may have removed the folder.
  if (std::error_code ignored; !std::filesystem::exists(folder_.path(), ignored)) {
    if (const Result<> made = create_folder(folder_); !made)
      return api_failure(made.error(), Cause::kSetup);
  }
  if (socket_path().size() >= sizeof(sockaddr_un::sun_path)) {
    return api_failure(
        fmt::format("{} is too long for a socket; set TMPDIR to a shorter path", socket_path()),
        Cause::kSetup);
  }
  lock.lock();
  listening_ = outdated_ = false;
  ended_.reset();
  started_at_ = Clock::now();
  thread_ = std::jthread([this](const std::stop_token& own_stop) { run(own_stop); });
  changed_.wait_for(lock, stop, kStartTimeout, [&] { return listening_ || ended_; });
  if (listening_) return {};
  return std::unexpected(ended_.value_or(ApiError{.message = "kubectl proxy does not start"}));
}

// kubectl prints one line, once it listens. It asks nothing of the server before that, so if it
// ends earlier, the fault is in its setup.
void KubectlProxy::run(const std::stop_token& stop) {
  const auto note_output = [this](std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    listening_ |= bytes.contains(socket_path());
    changed_.notify_all();
    return Result<>();
  };
  const auto finished = run_program(
      kubectl_.command({"proxy", "--unix-socket=" + socket_path(), "--append-server-path"}),
      {.stop = stop, .take_output = note_output});
  const std::scoped_lock lock(mutex_);
  ended_ = {Cause::kSetup, finished ? last_words(*finished) : finished.error()};
  changed_.notify_all();
}

}  // namespace minke::cluster
