#include "compiler/cluster/kubectl.h"

#include <unistd.h>

#include "runtime/base/text.h"

namespace minke::cluster {
namespace {

using Cause = ApiError::Cause;

constexpr std::pair<std::string_view, Cause> kCauses[] = {
    {"Error from server (Forbidden)", Cause::kForbidden},
    {"Error from server (NotFound)", Cause::kNotFound},
    {"Error from server (Expired)", Cause::kExpired},
    {"Error from server (Gone)", Cause::kExpired},
    {"Too large resource version", Cause::kExpired},
    {"Error in configuration", Cause::kSetup},
    {"error: context \"", Cause::kSetup},
    {"error: stat ", Cause::kSetup},
    {"error loading config file", Cause::kSetup},
    {"error: invalid configuration", Cause::kSetup},
};

// Such as "E0102 15:04:05.123456 ...".
bool is_log_line(std::string_view line) {
  return line.size() > 5 && is_upper(line[0]) && parse_integer<int>(line.substr(1, 4)) &&
         line[5] == ' ';
}

}  // namespace

ApiError error_from(const Finished& finished) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(finished.errors, '\n')) {
    if (!trim(line).empty() && !line.starts_with("Warning:") && !is_log_line(line))
      lines.emplace_back(trim(line));
  }
  if (lines.empty())
    return {.message = fmt::format("kubectl ended with status {}", finished.status)};
  std::string message = join(lines, "; ");
  for (const auto& [mark, cause] : kCauses) {
    if (message.contains(mark)) return {cause, std::move(message)};
  }
  return {.message = std::move(message)};
}

Result<Finished> Kubectl::run(const std::vector<std::string>& arguments, RunOptions options) const {
  std::vector<std::string> command = {"kubectl"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  if (!context.empty()) command.push_back("--context=" + context);
  if (!kubeconfig.empty()) command.push_back("--kubeconfig=" + kubeconfig);
  if (!options.timeout && !options.attended) options.timeout = kRequestTimeout;
  return run_program(command, options);
}

Answer<std::string> Kubectl::get(const std::string& url, RunOptions options) const {
  auto finished = run({"get", "--raw", url}, std::move(options));
  if (!finished) {
    const Cause cause = finished.error().ends_with("not on PATH") ? Cause::kSetup : Cause::kOther;
    return std::unexpected(ApiError{cause, finished.error()});
  }
  if (finished->status != 0) return std::unexpected(error_from(*finished));
  return std::move(finished->output);
}

Result<> Kubectl::sign_in() const {
  if (::isatty(STDERR_FILENO) == 0) return {};
  const auto finished = run({"get", "--raw", "/api"}, {.attended = true});
  if (!finished) return fail(finished);
  if (finished->status != 0) return fail("kubectl cannot reach the cluster");
  return {};
}

}  // namespace minke::cluster
