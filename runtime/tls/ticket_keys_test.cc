#include "runtime/tls/ticket_keys.h"

#include <catch2/catch.hpp>

namespace minke::tls {
namespace {

using namespace std::chrono_literals;

// A server and its clients, in memory. An anonymous cipher spares them a certificate.
struct TicketOffice {
  TicketOffice() {
    SSL_CTX_set_max_proto_version(context.get(), TLS1_2_VERSION);
    SSL_CTX_set_cipher_list(context.get(), "AECDH-AES128-SHA:@SECLEVEL=0");
    SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  }

  // Returns the client, which has offered the ticket of `earlier`.
  Owner<SSL> shake_hands(const Owner<SSL>& earlier = nullptr) const {
    Owner<SSL> client(SSL_new(context.get()));
    const Owner<SSL> server(SSL_new(context.get()));
    BIO* ends[2];
    BIO_new_bio_pair(&ends[0], 0, &ends[1], 0);
    SSL_set_bio(client.get(), ends[0], ends[0]);
    SSL_set_bio(server.get(), ends[1], ends[1]);
    if (earlier) SSL_set_session(client.get(), SSL_get_session(earlier.get()));
    for (int flight = 0; flight < 3; ++flight) {
      SSL_connect(client.get());
      SSL_accept(server.get());
    }
    REQUIRE(SSL_is_init_finished(client.get()) == 1);
    SSL_shutdown(client.get());  // Or its end would spoil the session.
    return client;
  }

  bool resumes(const Owner<SSL>& earlier) const {
    return SSL_session_reused(shake_hands(earlier).get()) == 1;
  }

  void wait(std::chrono::minutes time) {
    for (; time > 0min; --time) keys.rotate_if_due(now += 1min);
  }

  Owner<SSL_CTX> context{SSL_CTX_new(TLS_method())};
  net::Time now;
  TicketKeys keys{context.get(), now};
};

TEST_CASE("a key opens its last ticket for a whole lifetime, and is then forgotten") {
  TicketOffice office;
  office.wait(TicketKeys::kRotation - 1min);
  const Owner<SSL> last_of_first_key = office.shake_hands();
  office.wait(1min);
  const Owner<SSL> first_of_second_key = office.shake_hands();
  office.wait(TicketKeys::kTicketLifetime - 1min);
  CHECK(office.resumes(last_of_first_key));
  office.wait(1min);
  CHECK_FALSE(office.resumes(last_of_first_key));
  CHECK(office.resumes(first_of_second_key));
}

TEST_CASE("another gateway's ticket gets a full handshake") {
  CHECK_FALSE(TicketOffice().resumes(TicketOffice().shake_hands()));
}

}  // namespace
}  // namespace minke::tls
