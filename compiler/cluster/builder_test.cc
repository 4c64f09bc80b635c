#include "compiler/cluster/builder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <random>

#include "compiler/cluster/publisher.h"
#include "compiler/cluster/secret_folder.h"
#include "compiler/cluster/status.h"
#include "runtime/base/file.h"
#include "runtime/base/json.h"
#include "tests/unit/rounds.h"

namespace minke::cluster {
namespace {

constexpr std::string_view kGatewayApi = "gateway.networking.k8s.io/v1";

// Changes a mirror at random. There are few names, so that objects often meet.
class RandomCluster {
 public:
  RandomCluster(unsigned seed, bool has_gateway) : random_(seed), has_gateway_(has_gateway) {
    for (int i = 0; i < 12; ++i) {
      put_service();
      put_slice();
      put_route();
    }
    if (has_gateway) put_gateway();
  }

  void change() {
    const unsigned choice = random_() % 40;
    if (choice < 22) return put_slice();
    if (choice < 26) return put_endpoints();
    if (choice < 29) return put_service();
    if (choice < 31) return put_secret();
    if (choice < 35) return put_route();
    if (choice < 36 && has_gateway_) return put_gateway();
    mirror.update({.key = keys_[random_() % keys_.size()]});
  }

  Mirror mirror{0};

 private:
  std::string any(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[random_() % choices.size()]);
  }
  std::string seldom(std::string_view usual, std::initializer_list<std::string_view> others) {
    return random_() % 10 != 0 ? std::string(usual) : any(others);
  }
  std::string name_space() { return any({"shop", "shop", "blog"}); }
  std::string service() { return any({"web", "api", "db"}); }
  std::string address() { return fmt::format("192.0.2.{}", random_() % 6); }

  // Each $ in `text` takes the next value.
  static SortedJson fill(std::string text, std::initializer_list<std::string> values) {
    for (const std::string& value : values) text.replace(text.find('$'), 1, value);
    return SortedJson::parse(text);
  }

  void put(std::string_view api_version, std::string_view kind, const std::string& space,
           const std::string& name, SortedJson object) {
    object["metadata"].update({{"namespace", space},
                               {"name", name},
                               {"creationTimestamp", any({"2020", "2021"}) + "-01-01T00:00:00Z"}});
    Stored stored = to_stored({find_resource(api_version, kind)}, std::move(object)).value();
    keys_.push_back(stored.key);
    mirror.update(std::move(stored));
  }

  void put_service() {
    put("v1", "Service", name_space(), service(),
        fill(R"({"spec": {$, "ports": [{"name": "http", "port": 80}, {"name": "admin", $}]}})",
             {seldom(R"("clusterIP": "198.51.100.1")",
                     {R"("clusterIP": "None")",
                      R"("type": "ExternalName", "externalName": "a.test")"}),
              seldom(R"("port": 81)", {R"("port": 80)", R"("port": 80, "protocol": "UDP")"})}));
  }

  SortedJson ports() {
    return fill(R"([{"name": "http", "port": $}, {"name": "$", "port": 9000}])",
                {seldom("8000", {"8001", R"("wrong")", R"(8000, "appProtocol": "h2c")",
                                 R"(8000, "appProtocol": "https")"}),
                 seldom("admin", {"other"})});
  }

  void put_slice() {
    const std::string name = service();
    SortedJson slice = fill(R"({"metadata": {"labels": {"kubernetes.io/service-name": "$"}}})",
                            {seldom(name, {"web", "absent"})});
    slice["ports"] = ports();
    for (unsigned i = random_() % 4; i > 0; --i) {
      slice["endpoints"].push_back(
          fill(R"({"addresses": ["$"], "conditions": {$}})",
               {address(),
                seldom("", {R"("ready": false)", R"("ready": false, "terminating": true)"})}));
    }
    put("discovery.k8s.io/v1", "EndpointSlice", name_space(), name + any({"-1", "-2"}), slice);
  }

  void put_endpoints() {
    put("v1", "Endpoints", name_space(), service(),
        fill(R"({"subsets": [{"addresses": [{"ip": "$"}], "ports": $}]})",
             {address(), ports().dump()}));
  }

  void put_secret() {
    put("v1", "Secret", name_space(), any({"one", "two"}),
        fill(R"({"data": {"tls.crt": "$", "tls.key": "a2V5"}})", {any({"b25l", "dHdv"})}));
  }

  void put_gateway() {
    put(kGatewayApi, "Gateway", "shop", "edge",
        fill(R"({"spec": {"gatewayClassName": "$", "listeners": [
               {"name": "http", "port": 80, "protocol": "HTTP",
                "allowedRoutes": {"namespaces": {"from": "All"}}},
               {"name": "https", "port": 443, "protocol": "HTTPS",
                "tls": {"certificateRefs": [{"name": "$"}]}}]}})",
             {seldom("minke", {"other"}), any({"one", "two"})}));
  }

  void put_route() {
    const std::string name = any({"a", "b", "c"}), host = any({"a.test", "b.test", "*.test"}),
                      path = any({"/", "/a", "/a/b"});
    if (has_gateway_) {
      return put(kGatewayApi, any({"HTTPRoute", "HTTPRoute", "GRPCRoute"}), name_space(), name,
                 fill(R"({"spec": {"parentRefs": [{"name": "edge", "namespace": "shop"}],
                        "hostnames": ["$"], "rules": [{
                        "backendRefs": [{"name": "$", "port": 80}, {"name": "$", "port": $}],
                        "filters": [{"type": "RequestMirror",
                                     "requestMirror": {"backendRef": {"name": "$", "port": 80}}}]}]}})",
                      {host, service(), service(), any({"80", "81"}), service()}));
    }
    put("networking.k8s.io/v1", "Ingress", name_space(), name,
        fill(R"({"spec": {"ingressClassName": "$", "tls": [{"secretName": "$"}],
               "rules": [{"host": "$", "http": {"paths": [{"path": "$", "pathType": "Prefix",
               "backend": {"service": {"name": "$", "port": {$}}}}]}}]}})",
             {seldom("minke", {"other"}), any({"one", "two"}), host, path, service(),
              any({R"("number": 80)", R"("name": "http")", R"("name": "admin")"})}));
  }

  std::mt19937 random_;
  bool has_gateway_;
  std::vector<Key> keys_;
};

// All that sync takes from a build, besides the artifact.
std::string reports_of(const driver::Build& build, const driver::BuildOptions& options) {
  const StatusReport report = report_status(build, options, {});
  std::string text;
  for (const Finding& finding : report.findings)
    text +=
        fmt::format("{} {} {} {}\n", finding.object, finding.rule, finding.message, finding.fix);
  for (const ObjectStatus& status : report.objects)
    text +=
        fmt::format("{} {} {}\n", status.object->id(), status.problem, status.fields({}).dump());
  for (const auto& [name, secret] : secrets_named_by(build.table, *build.catalog))
    text += fmt::format("{} {}\n", name, secret->data_hash);
  for (const std::string& note : build.notes) text += note + "\n";
  return text;
}

TEST_CASE("after any changes, sync has what a new build would give") {
  const bool has_gateway = GENERATE(false, true);
  const driver::BuildOptions options{.selection = {.parent = has_gateway ? "shop/edge" : ""},
                                     .table = {.allow_cross_namespace = false},
                                     .without_own_class = routes::WithoutOwnClass::kSelectNothing,
                                     .to_serve = true,
                                     .skip_invalid = true};
  // On a disk, most of the time would go to fsync.
  const std::string path = fmt::format("/dev/shm/minke-builder-{}", ::getpid());
  int shortcuts = 0;
  for (int seed = 0; seed < rounds(16); ++seed) {
    RandomCluster cluster(seed, has_gateway);
    Builder builder(cluster.mirror, options, /*reads_secrets=*/true);
    Publisher publisher({.path = path});
    std::shared_ptr<const driver::Build> kept;
    for (int step = 0; step < 60; ++step) {
      CAPTURE(has_gateway, seed, step);
      for (int i = step % 5 == 0 ? 3 : 1; i > 0; --i) cluster.change();
      const Changes changes = cluster.mirror.take_changes({}, {});
      if (step % 7 == 0) cluster.change();  // A follower does not wait for the builder.
      Update update = builder.apply(changes).value();
      if (update.build) kept = update.build;
      shortcuts += publisher.set_addresses(std::move(update.addresses));
      REQUIRE(publisher.publish({kept, &kept->table}));
      if (step % 7 == 0) continue;

      const auto fresh = Builder(cluster.mirror, options, true).apply({.routing = true})->build;
      REQUIRE(!fresh->refused);
      REQUIRE(reports_of(*kept, options) == reports_of(*fresh, options));
      const bool is_same_file = read_file(path) == link::link_artifact(fresh->table, {})->bytes;
      REQUIRE(is_same_file);
    }
  }
  std::filesystem::remove(path);
  CHECK(shortcuts >= 4 * rounds(16));
}

}  // namespace
}  // namespace minke::cluster
