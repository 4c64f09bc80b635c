#pragma once

#include <functional>

#include "runtime/identity/openssl.h"
#include "runtime/net/channel.h"

namespace minke::tls {

// Is told why TLS itself failed, as opposed to the connection beneath it.
using FaultListener = std::function<void(std::string_view reason)>;

// `ssl` is set to accept, or else to connect once `socket` has.
net::ChannelPtr make_tls_channel(net::Loop& loop, net::ChannelPtr socket, Owner<SSL> ssl,
                                 FaultListener on_fault = {});

// `channel` comes from make_tls_channel().
const SSL& connection_of(const net::Channel& channel);

}  // namespace minke::tls
