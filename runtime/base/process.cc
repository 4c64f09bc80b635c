#include "runtime/base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "runtime/base/fd.h"
#include "runtime/base/file.h"
#include "runtime/base/text.h"

namespace minke {
namespace {

struct Pipe {
  Pipe() {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) return;
    reader.reset(ends[0]);
    writer.reset(ends[1]);
  }

  Fd reader;
  Fd writer;
};

// Input and errors are files in memory, so only the output can block, and no deadlock is possible.
struct Channels {
  Fd input{::memfd_create("input", MFD_CLOEXEC)};
  Fd errors{::memfd_create("errors", MFD_CLOEXEC)};
  Pipe output;
  // Nobody writes to it. When our end closes, the kernel sends SIGKILL to the owner of the other.
  // Unlike PR_SET_PDEATHSIG, that also reaches the real program behind a wrapper script.
  Pipe lifeline;

  bool are_open() const { return input && errors && output.reader && lifeline.reader; }
};

// Runs between vfork and exec, so it makes only system calls. Returns only on failure.
void become_program(char* const* arguments, char* const* environment, const Channels& channels,
                    const RunOptions& options) {
  const bool attended = options.attended;
  const rlimit memory{options.max_memory_bytes, options.max_memory_bytes};
  if (options.max_memory_bytes > 0) ::setrlimit(RLIMIT_DATA, &memory);
  if (!options.folder.empty() && ::chdir(options.folder.c_str()) != 0) return;
  // Only the terminal's own process group may read from it.
  if (!attended) {
    ::setpgid(0, 0);
    ::dup2(channels.input.get(), STDIN_FILENO);
    ::dup2(channels.errors.get(), STDERR_FILENO);
  }
  ::dup2(channels.output.writer.get(), STDOUT_FILENO);
  const int lifeline = channels.lifeline.reader.get();
  ::fcntl(lifeline, F_SETOWN, attended ? ::getpid() : -::getpid());
  ::fcntl(lifeline, F_SETSIG, SIGKILL);
  ::fcntl(lifeline, F_SETFL, O_ASYNC);
  ::fcntl(lifeline, F_SETFD, 0);

  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::signal(SIGPIPE, SIG_DFL);
  ::execvpe(arguments[0], arguments, environment);
}

// Negative on failure, with errno set. fork would copy the page tables of a large process.
[[gnu::noinline]] pid_t start_program(char* const* arguments, char* const* environment,
                                      const Channels& channels, const RunOptions& options) {
  volatile int error = 0;
  // NOLINTNEXTLINE(bugprone-unsafe-functions): posix_spawn cannot set up the lifeline.
  const pid_t child = ::vfork();
  if (child == 0) {
    become_program(arguments, environment, channels, options);
    error = errno;
    ::_exit(127);
  }
  if (child < 0 || error == 0) return child;
  ::waitpid(child, nullptr, 0);
  errno = error;
  return -1;
}

bool becomes_readable(int fd, std::chrono::steady_clock::time_point deadline) {
  for (;;) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) return false;
    pollfd wanted{.fd = fd, .events = POLLIN};
    if (::poll(&wanted, 1, static_cast<int>(left.count())) > 0) return true;
  }
}

Result<> read_output(int fd, std::string_view name, const RunOptions& options, std::string& kept) {
  const auto start = std::chrono::steady_clock::now();
  char chunk[64 << 10];
  for (;;) {
    if (options.timeout && !becomes_readable(fd, start + *options.timeout)) {
      return fail("{} did not finish in {} s", name,
                  static_cast<double>(options.timeout->count()) / 1000);
    }
    const ssize_t count = ::read(fd, chunk, sizeof chunk);
    if (count == 0) return {};
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return fail("cannot read from {}: {}", name, errno_text());
    if (options.take_output) {
      if (auto taken = options.take_output(std::string_view(chunk, count)); !taken) return taken;
    } else if (kept.append(chunk, count).size() > kMaxInputBytes) {
      return fail("{} printed more than the limit of {} MiB for one input", name,
                  kMaxInputBytes >> 20);
    }
  }
}

// As exec takes them, with a null pointer at the end.
std::vector<char*> pointers_to(std::span<const std::string> words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

int wait_for_exit(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

Result<Finished> run_program(const std::vector<std::string>& arguments, const RunOptions& options) {
  const std::string& name = arguments.at(0);
  const std::vector<char*> words = pointers_to(arguments);
  std::vector<char*> variables;
  if (options.environment) variables = pointers_to(*options.environment);
  char* const* environment = options.environment ? variables.data() : environ;

  Channels channels;
  const bool ready = channels.are_open() && write_all(channels.input.get(), options.input) &&
                     ::lseek(channels.input.get(), 0, SEEK_SET) == 0;
  const pid_t child = ready ? start_program(words.data(), environment, channels, options) : -1;
  if (child < 0)
    return fail("cannot run {}: {}", name, errno == ENOENT ? "it is not on PATH" : errno_text());
  channels.output.writer.reset();

  Finished finished;
  Result<> read;
  {
    const auto kill_program = [&] { ::kill(options.attended ? child : -child, SIGKILL); };
    const std::stop_callback on_stop(options.stop, kill_program);
    read = read_output(channels.output.reader.get(), name, options, finished.output);
    if (!read) kill_program();
  }
  finished.status = wait_for_exit(child);
  if (!read) return fail(read);
  ::lseek(channels.errors.get(), 0, SEEK_SET);
  finished.errors = read_all(channels.errors.get(), name).value_or("");
  return finished;
}

}  // namespace minke
