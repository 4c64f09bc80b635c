#include "cli/monitor/live_gateway.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::cli {

void LiveGateway::declare(Flags& flags) {
  flags.group("A running gateway");
  flags
      .custom(
          "--against", "ADDR", [this](const std::string& text) { return add_address(text); },
          "Send the cases there: HOST, HOST:PORT for http, or https://HOST:PORT")
      .repeatable = true;
  flags.option("--ca-file", "FILE", ca_file_, "Trust these authorities, and not the system's");
  flags.toggle("--insecure", is_insecure_, "Take any certificate");
  flags.toggle("--unsafe-methods", sends_unsafe_,
               "Also send methods other than GET, HEAD and OPTIONS");
  flags.duration("--timeout", timeout_, "How long to wait for each answer");
  flags.after_parsing([this](const Flags& parsed) -> Result<> {
    for (const char* name : {"--ca-file", "--insecure", "--unsafe-methods", "--timeout"}) {
      if (parsed.find(name)->given && !is_named()) return fail("{} needs --against", name);
    }
    return {};
  });
}

Result<> LiveGateway::add_address(std::string_view text) {
  const bool https = text.starts_with("https://"), http = text.starts_with("http://");
  if (https || http) text.remove_prefix(text.find("//") + 2);
  if (text.ends_with('/')) text.remove_suffix(1);
  const auto address = parse_host_port(text, 0);
  if (!address) return fail(address);
  if (address->host.empty()) return fail("\"{}\" names no host", text);
  if (!https) plain_ = *address;
  if (https || (!http && address->port == 0 && !secure_)) secure_ = *address;
  return {};
}

bool LiveGateway::may_send(const Request& request) const {
  const auto is_safe = [](std::string_view method) {
    return method == "GET" || method == "HEAD" || method == "OPTIONS";
  };
  // Many frameworks take the method from one of these headers.
  const auto is_harmless = [&](const Header& header) {
    const std::string name = to_lower(header.name);
    return is_safe(header.value) || (name != "x-http-method-override" && name != "x-http-method" &&
                                     name != "x-method-override");
  };
  return sends_unsafe_ ||
         (is_safe(request.method) && std::ranges::all_of(request.headers, is_harmless));
}

Result<> LiveGateway::load_trust() {
  if (!secure_) return {};
  auto trust = is_insecure_ ? fetch::blind_trust() : fetch::load_trust(ca_file_);
  if (!trust) return fail(trust);
  trust_ = std::move(*trust);
  return {};
}

Result<fetch::Answer> LiveGateway::send(const Request& request) const {
  std::optional<HostPort> address = request.https ? secure_ : plain_;
  if (!address)
    return fail("no address for it; add --against {}://HOST:PORT",
                request.https ? "https" : "http");
  if (address->port == 0) address->port = request.connects_to();
  std::string scratch;
  const std::string_view name =
      request.server_name.empty() ? request.authority : request.server_name;
  fetch::Call call{.method = request.method,
                   .url = {request.https,
                           {std::string(normalize_host(name, scratch).value_or(name))},
                           request.target},
                   .headers = {{"Host", request.authority}},
                   .trust = trust_,
                   .timeout = timeout_,
                   .address = address,
                   .wants_body = false};
  for (const Header& header : request.headers) call.headers.emplace_back(header.name, header.value);
  auto answer = fetch::perform(call);
  return answer ? std::move(answer) : fail("none from {}: {}", to_string(*address), answer.error());
}

}  // namespace minke::cli
