#include "runtime/proxy/proxy.h"

#include <sys/socket.h>

#include <catch2/catch.hpp>

#include "compiler/link/link.h"
#include "runtime/base/file.h"
#include "runtime/net/socket.h"

#ifndef MINKE_SANITIZED
namespace {
size_t allocation_count = 0;
}  // namespace

void* operator new(size_t size) {
  ++allocation_count;
  return malloc(size);
}
void operator delete(void* block) noexcept { free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { free(block); }
#endif

namespace minke::proxy {
namespace {

std::shared_ptr<const LoadedTable> table_for(uint16_t port) {
  minke::Table model;
  model.origins = {{.kind = "Ingress", .name_space = "shop", .name = "api"}};
  model.actions = {forward_to(0)};
  model.backends = {
      {"shop", "api", "80", Protocol::kHttp1, AddressSource::kFlag, {{"127.0.0.1", port}}}};
  model.sets = {
      {HostKind::kExact, "a.test", {{.pattern = {MatchKind::kPrefix, "/api"}, .path = "/api"}}}};
  const auto artifact = Artifact::from_bytes(link::link_artifact(model, {}).value().bytes);
  return LoadedTable::create(artifact.value(), MatcherKind::kTable, "test").value();
}

struct Diary final : Observer {
  void on_try_send(RequestRecord& /*request*/, http::Fields& fields) override {
    fields.push_back({"trace", "added"});
  }
  void on_request_end(RequestRecord& request) override {
    last.clear();
    fmt::format_to(std::back_inserter(last), "{} {} {} {} tries={} bytes={}/{} cause={}",
                   request.method, request.target,
                   request.route != nullptr ? std::string_view(request.route->object) : "-",
                   request.status, request.tries, request.request_bytes, request.response_bytes,
                   cause_name(request.cause));
  }

  std::string last;
};

// A proxy between a socket pair and a loopback port, whose loop the test turns.
struct Rig {
  explicit Rig(net::Io io) : loop(net::Loop::create(io).value()) {
    int pair[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair) == 0);
    client.reset(pair[0]);
    proxy.use(table_for(port.address.port()), nullptr);
    proxy.accept(Fd(pair[1]), *net::Address::parse("192.0.2.1"), {});
  }
  ~Rig() { loop->destroy_residents(); }

  std::string_view read(Fd& from) {
    const net::Time deadline = net::Clock::now() + std::chrono::seconds(10);
    ssize_t size = -1;
    while (size < 0 && net::Clock::now() < deadline) {
      loop->turn(false);
      if (!backend) backend.reset(accept4(port.sockets[0].get(), nullptr, nullptr, SOCK_NONBLOCK));
      size = recv(from.get(), space, sizeof space, 0);
    }
    return {space, static_cast<size_t>(std::max<ssize_t>(size, 0))};
  }

  bool round_trip() {
    write_all(client.get(), "PUT /api/x HTTP/1.1\r\nHost: a.test\r\nContent-Length: 2\r\n\r\nhi");
    const bool traced = read(backend).contains("\r\ntrace: added\r\n");
    write_all(backend.get(), "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabc");
    return traced && read(client).ends_with("\r\n\r\nabc");
  }

  net::ListenGroup port = net::listen_on({"127.0.0.1", 0}, 1).value();
  Settings settings;
  SharedState shared;
  Diary diary;
  std::unique_ptr<net::Loop> loop;
  Proxy proxy{{*loop, settings, shared, diary}};
  Fd client;
  Fd backend;
  char space[4096];
};

TEST_CASE("the observer learns what became of each request") {
  Rig rig(GENERATE(net::Io::kEpoll, net::Io::kAuto));
  REQUIRE(rig.round_trip());
  CHECK(rig.diary.last == "PUT /api/x Ingress/shop/api 200 tries=1 bytes=2/3 cause=");
  write_all(rig.client.get(), "GET /other HTTP/1.1\r\nHost: a.test\r\n\r\n");
  CHECK(rig.read(rig.client).starts_with("HTTP/1.1 502"));
  CHECK(rig.diary.last == "GET /other - 502 tries=0 bytes=0/16 cause=no_route");
}

#ifndef MINKE_SANITIZED
TEST_CASE("a warm request allocates nothing") {
  Rig rig(GENERATE(net::Io::kEpoll, net::Io::kAuto));
  bool served = true;
  for (int i = 0; i < 5; ++i) served = served && rig.round_trip();
  const size_t before = allocation_count;
  for (int i = 0; i < 100; ++i) served = served && rig.round_trip();
  const size_t made = allocation_count - before;
  CHECK(served);
  CHECK(made == 0);
}
#endif

}  // namespace
}  // namespace minke::proxy
