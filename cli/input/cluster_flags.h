#pragma once

#include <string>
#include <vector>

#include "cli/core/command.h"
#include "compiler/cluster/kubectl.h"

namespace minke::cli {

// --context and --kubeconfig.
void declare_kubectl(Flags& flags, cluster::Kubectl& kubectl);

// --no-secrets and --no-gateway-api.
void declare_left_out(Flags& flags, bool& no_secrets, bool& no_gateway_api);
void declare_cross_namespace(Flags& flags, bool& allowed);
void declare_publish_address(Flags& flags, std::vector<std::string>& addresses);

}  // namespace minke::cli
