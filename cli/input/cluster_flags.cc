#include "cli/input/cluster_flags.h"

#include "runtime/base/host_port.h"
#include "runtime/base/text.h"

namespace minke::cli {

void declare_kubectl(Flags& flags, cluster::Kubectl& kubectl) {
  flags.group("Cluster");
  flags.option("--context", "NAME", kubectl.context,
               "The kubectl context, in place of the current one");
  flags.option("--kubeconfig", "FILE", kubectl.kubeconfig,
               "kubectl's configuration, in place of the usual one");
}

void declare_left_out(Flags& flags, bool& no_secrets, bool& no_gateway_api) {
  flags.toggle("--no-secrets", no_secrets,
               "Do not list the cluster's Secrets, and so need no permission to");
  flags.toggle("--no-gateway-api", no_gateway_api,
               "Do not list the cluster's Gateway API objects, and so need no permission to");
}

void declare_cross_namespace(Flags& flags, bool& allowed) {
  flags.group("Routing");
  flags.toggle("--allow-cross-namespace", allowed,
               "Let an IngressPoint use another namespace's Service");
}

void declare_publish_address(Flags& flags, std::vector<std::string>& addresses) {
  const auto add = [&addresses](const std::string& list) -> Result<> {
    for (const std::string_view piece : split(list, ',')) {
      const auto parsed = parse_host_port(trim(piece), 0);
      if (!parsed || parsed->host.empty() || parsed->port != 0) {
        return fail("\"{}\" is not an IP address or a host name, without a port", piece);
      }
      addresses.push_back(to_lower(parsed->host));
    }
    return {};
  };
  flags
      .custom("--publish-address", "ADDRESS", add,
              "The gateway's IP address or name, for objects' status")
      .repeatable = true;
}

}  // namespace minke::cli
