#pragma once

#include "runtime/net/channel.h"
#include "runtime/tls/openssl.h"

namespace minke::tls {

net::ChannelPtr make_tls_channel(net::Loop& loop, net::ChannelPtr socket, Owner<SSL> ssl);

}  // namespace minke::tls
