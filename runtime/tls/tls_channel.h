#pragma once

#include "runtime/identity/openssl.h"
#include "runtime/net/channel.h"

namespace minke::tls {

net::ChannelPtr make_tls_channel(net::Loop& loop, net::ChannelPtr socket, Owner<SSL> ssl);

}  // namespace minke::tls
