#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "compiler/apis/ingress/objects.h"
#include "compiler/apis/kong/objects.h"
#include "compiler/apis/point/objects.h"
#include "compiler/objects/manifests.h"
#include "runtime/base/file.h"
#include "tests/unit/rounds.h"

namespace minke::manifest {
namespace {

Manifests read_text(std::string text) {
  return read_source(std::make_shared<const Source>("test.yaml", std::move(text)), {"home"});
}

std::string object_text(std::string_view version, std::string_view kind, std::string_view rest) {
  return fmt::format("apiVersion: {}\nkind: {}\nmetadata: {{name: a}}\n{}\n", version, kind, rest);
}

Manifests read_valid(std::string_view version, std::string_view kind, std::string_view rest) {
  Manifests read = read_text(object_text(version, kind, rest));
  for (const Finding& finding : read.findings) FAIL(finding.message);
  return read;
}

// "rule field; rule field".
std::string faults_in(const Manifests& read) {
  std::string faults;
  for (const Finding& finding : read.findings) {
    faults += fmt::format("{}{} {}", faults.empty() ? "" : "; ", finding.rule, finding.field);
  }
  return faults;
}

std::string spec_faults(std::string_view version, std::string_view kind, std::string_view spec) {
  return faults_in(read_text(object_text(version, kind, fmt::format("spec: {{{}}}", spec))));
}

constexpr std::string_view kKong = "k8s.cdiscount.com/v1alpha1";
constexpr std::string_view kApim = "apim.cdiscount.com/v1alpha1";
constexpr std::string_view kOurs = "minke.org/v1alpha1";

TEST_CASE("a legacy Ingress is read in full, and only its version is at fault") {
  const Manifests read = read_text(object_text("extensions/v1beta1", "Ingress", R"(spec:
  backend: {serviceName: rest, servicePort: http}
  rules:
  - http:
      paths:
      - path: /a.*
        backend: {serviceName: web, servicePort: 80})"));
  REQUIRE(faults_in(read) == "removed-api-version apiVersion");
  CHECK_THAT(read.findings[0].fix, Catch::Contains("service: {name: rest, port: {name: http}}"));
  const Ingress& ingress = *read.store.all<Ingress>()[0];
  CHECK(ingress.id() == "Ingress/home/a");
  CHECK_FALSE(ingress.invalid);
  CHECK(ingress.last_line == 10);
  CHECK(ingress.default_backend->port.name == "http");
  const IngressPath& path = ingress.rules.at(0).paths.at(0);
  CHECK(path.type == PathType::kImplementationSpecific);
  CHECK(path.path.span.line == 9);
  CHECK(path.backend.port.number == 80);
  CHECK(spec_faults("extensions/v1beta1", "Ingress",
                    "backend: {serviceName: a, servicePort: '80'}") ==
        "invalid-value spec.backend.servicePort; removed-api-version apiVersion");
}

TEST_CASE("a dump reads the same as YAML and as JSON") {
  const Manifests yaml = read_text(read_file("testdata/dumps/cluster.yaml").value());
  const Manifests json = read_text(read_file("testdata/dumps/cluster.json").value());
  CHECK(faults_in(yaml).empty());
  CHECK(faults_in(json).empty());
  REQUIRE(yaml.store.all<Ingress>().size() == 6);
  for (const Kind& kind : kinds()) {
    REQUIRE(yaml.store.of_kind(kind.name).size() == json.store.of_kind(kind.name).size());
    for (size_t i = 0; i < yaml.store.of_kind(kind.name).size(); ++i) {
      const Object &a = *yaml.store.of_kind(kind.name)[i], &b = *json.store.of_kind(kind.name)[i];
      CHECK(a.content_hash == b.content_hash);
      CHECK_THAT(std::string(a.source->line(a.name.span.line)), Catch::EndsWith(a.name.value));
      CHECK(b.source->line(b.name.span.line).substr(b.name.span.column, b.name.span.length - 2) ==
            a.name.value);
    }
  }
  CHECK(read_text(read_file("testdata/dumps/ingresses-raw.json").value())
            .store.all<Ingress>()
            .size() == 6);
}

TEST_CASE("a ConfigMap keeps its settings and certificates, and is never at fault") {
  const Manifests read = read_text(
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: 7}\n"
      "data: {hsts: 'false', ca.crt: pem, board.json: '{}', count: 3}\n");
  CHECK(faults_in(read).empty());
  const ConfigMap& map = *read.store.all<ConfigMap>().front();
  CHECK(map.find("hsts")->value.value == "false");
  CHECK(map.find("ca.crt")->value.value == "pem");
  CHECK(map.find("board.json") == nullptr);
  CHECK(map.source->is_concealed(4));
}

TEST_CASE("a list is read whatever its layout") {
  const std::string items =
      GENERATE("items:\n- metadata: {name: a}\n# c\n\n- metadata:\n    name: b\n",
               "items: # c\r\n  -\r\n    metadata: {name: a}\r\n  - metadata: {name: b}\r\n",
               "items: [{metadata: {name: a}}, {metadata: {name: b}}]\n",
               "items:\n- &x {metadata: {name: a}, spec: {}}\n- {<<: *x, metadata: {name: b}}\n",
               "items:\n- metadata: {name: a}\n  note: \"x\n- y\"\n- metadata: {name: b}\n");
  const Manifests read = read_text(items + "kind: ServiceList\napiVersion: v1\n");
  CHECK(faults_in(read).empty());
  REQUIRE(read.store.all<Service>().size() == 2);
  CHECK(read.store.all<Service>()[1]->id() == "Service/home/b");
}

TEST_CASE("a long input keeps its order and its lines") {
  const bool as_list = GENERATE(true, false);
  std::string text = as_list ? "apiVersion: v1\nkind: List\nitems:\n" : "\n\n\n";
  for (int i = 0; i < 9000; ++i) {
    text += fmt::format("{}\n  {{apiVersion: v1, kind: Service, metadata: {{name: s{}}}}}\n",
                        as_list ? "-" : "---", i);
  }
  const Manifests read = read_text(as_list ? text : "#" + text);
  REQUIRE(read.store.all<Service>().size() == 9000);
  for (const uint32_t i : {0, 4567, 8999}) {
    CHECK(read.store.all<Service>()[i]->name.value == fmt::format("s{}", i));
    CHECK(read.store.all<Service>()[i]->span.line == 5 + 2 * i);
  }
}

TEST_CASE("the hash of an object ignores layout and status, and nothing else") {
  const auto hash = [](std::string_view rest) {
    return read_valid("v1", "Service", rest).store.all<Service>()[0]->content_hash;
  };
  const uint64_t plain = hash("spec: {type: A, ports: [{port: 80}, {port: 81}]}");
  CHECK(plain == hash("spec: {ports: [{port: 0x50}, {port: 81}], type: 'A'}\nstatus: {a: b}"));
  CHECK(plain != hash("spec: {type: A, ports: [{port: 81}, {port: 80}]}"));
  CHECK(plain != hash("spec: {type: B, ports: [{port: 80}, {port: 81}]}"));
}

TEST_CASE("endpoints have Kubernetes' defaults") {
  const Manifests read = read_valid("discovery.k8s.io/v1", "EndpointSlice", R"(endpoints:
- addresses: [10.0.0.1, 10.0.0.9]
- {addresses: [10.0.0.2], conditions: {ready: false, terminating: true}})");
  const auto& addresses = read.store.all<EndpointSlice>()[0]->group.addresses;
  REQUIRE(addresses.size() == 2);
  CHECK((addresses[0].ready && !addresses[0].terminating));
  CHECK((!addresses[1].ready && addresses[1].serving && addresses[1].terminating));
  CHECK(spec_faults("v1", "Service", "ports: [{port: '80'}], other: 1") ==
        "unreadable-field spec.ports[0].port");
}

TEST_CASE("a Secret is decoded, and its lines are concealed") {
  const Manifests read = read_valid(
      "v1", "Secret", "data: {tls.crt: \"YW\\nI=\", tls.key: eA==}\nstringData: {tls.key: k}");
  const Secret& secret = *read.store.all<Secret>()[0];
  CHECK(secret.certificate == "ab");
  CHECK(secret.key == "k");
  CHECK(secret.source->line(5).empty());
  CHECK(secret.source->raw_line(5) == "stringData: {tls.key: k}");
}

TEST_CASE("a near miss is an error, and another group's kind is not") {
  for (const char* version : {"v1", "apps/v1", "networking.k8s.io", "networking.k8s.io/v2",
                              "networking.k8.io/v1", "extensions/v1"}) {
    CHECK(spec_faults(version, "Ingress", "") == "unknown-kind apiVersion");
  }
  CHECK(spec_faults("networking.k8s.io/v1", "Ingres", "") == "unknown-kind kind");
  CHECK(spec_faults("v1", "service", "") == "unknown-kind kind");
  CHECK(spec_faults("networking.internal.knative.dev/v1alpha1", "Ingress", "").empty());
  CHECK(spec_faults("serving.knative.dev/v1", "Service", "").empty());
  CHECK(spec_faults("networking.k8s.io/v1", "NetworkPolicy", "").empty());
  CHECK(spec_faults("v1", "ServiceAccount", "").empty());
}

TEST_CASE("Kong's kinds have their defaults in both spellings") {
  const auto service = read_valid(kKong, "KongService", "spec: {serviceName: web, retries: 0}");
  CHECK(service.store.all<KongService>()[0]->path.value == "/");
  CHECK(service.store.all<KongService>()[0]->retries == 0);
  CHECK(service.store.all<KongService>()[0]->read_timeout_ms == 60'000);
  CHECK(read_valid(kApim, "KongService", "spec: {host: a.b}")
            .store.all<KongService>()[0]
            ->port.value == 80);

  const auto route =
      read_valid(kKong, "KongRoute", "spec: {kongServiceName: s, hosts: [A.*], paths: [/a/]}");
  CHECK(route.store.all<KongRoute>()[0]->methods == std::vector<std::string>{"GET"});
  CHECK(route.store.all<KongRoute>()[0]->hosts.at(0).value == "a.*");
  CHECK((route.store.all<KongRoute>()[0]->strip_path &&
         !route.store.all<KongRoute>()[0]->https_only));
  const auto apim = read_valid(
      kApim, "KongRoute", "spec: {service: s, paths: [/], protocols: [https], stripPath: false}");
  CHECK(apim.store.all<KongRoute>()[0]->methods.empty());
  CHECK(
      (!apim.store.all<KongRoute>()[0]->strip_path && apim.store.all<KongRoute>()[0]->https_only));
}

TEST_CASE("Kong's kinds keep to Kong's schema") {
  CHECK(spec_faults(kKong, "KongService", "path: /a%2, retries: -1, readTimeout: -1") ==
        "missing-field spec.serviceName; invalid-value spec.path; invalid-value spec.retries; "
        "invalid-value spec.readTimeout");
  CHECK(spec_faults(kKong, "KongService", "host: a") == "unknown-field spec.host");
  CHECK(spec_faults(kApim, "KongService", "host: 'a:80', protocol: https") ==
        "invalid-value spec.host; invalid-value spec.protocol");
  CHECK(spec_faults(kKong, "KongRoute", "protocols: []") ==
        "missing-field spec.kongServiceName; missing-field spec.hosts; missing-field spec.paths; "
        "missing-field spec.protocols");
  CHECK(spec_faults(
            kApim, "KongRoute",
            "service: s, hosts: ['*.a.*'], paths: [/a//b], methods: [get], protocols: [tcp]") ==
        "invalid-value spec.hosts[0]; invalid-value spec.paths[0]; invalid-value spec.methods[0]; "
        "invalid-value spec.protocols[0]");
  CHECK(spec_faults(kApim, "KongRoute", "service: s") == "missing-field spec");
}

TEST_CASE("an IngressPoint is read in both versions") {
  const std::string version = GENERATE("minke.org/v1alpha1", "v1");
  const Manifests read = read_valid(version, "IngressPoint", R"(spec:
  secret: cert
  pathMap:
    b.example.com: [{url: /x/*, service: {name: x, port: http}}]
    a.example.com: [{url: /, service: {name: z, namespace: shop, port: 80}}])");
  const IngressPoint& point = *read.store.all<IngressPoint>()[0];
  CHECK(point.tls_mode.value == TlsMode::kTermination);
  CHECK(point.path_map.at(0).host.value == "b.example.com");
  CHECK(point.path_map[0].paths.at(0).service.name_space.value == "home");
  CHECK(point.path_map.at(1).paths.at(0).service.name_space.value == "shop");
  CHECK(read_text(
            "{apiVersion: v1, kind: IngressPoint, metadata: {name: a, type: l4}, spec: {port: 1}}")
            .store.all<IngressPoint>()[0]
            ->network);
}

TEST_CASE("an IngressPoint's type, TLS mode and backends must fit together") {
  const auto faults = [](const std::string& spec) {
    return spec_faults(kOurs, "IngressPoint", spec);
  };
  const std::string map = "pathMap: {a.b: [{url: /, service: {name: x}}]}";
  CHECK(faults("type: network, port: 1, " + map) == "conflicting-fields spec.pathMap");
  CHECK(faults("type: network") == "missing-field spec.port");
  CHECK(faults("type: network, tlsMode: Passthrough") == "missing-field spec.host");
  CHECK(faults("type: l4, host: a, tlsMode: Passthrough, secret: s") ==
        "conflicting-fields spec.secret");
  CHECK(faults("type: l4, port: 1, secret: s") == "conflicting-fields spec.secret");
  CHECK(faults("tlsMode: Passthrough, " + map) == "conflicting-fields spec.tlsMode");
  CHECK(faults("tlsMode: Termination, " + map) == "missing-field spec.secret");
  CHECK(faults("host: a") == "missing-field spec.pathMap");
  CHECK(faults("pathMap: {A: [{url: x}]}") ==
        "invalid-value spec.pathMap.A; invalid-value spec.pathMap.A[0].url; "
        "missing-field spec.pathMap.A[0].service");
}

TEST_CASE("a Claim has a class and an IP address") {
  CHECK(read_valid(kOurs, "Claim", "spec: {class: c, address: '[::1]:80'}")
            .store.all<Claim>()[0]
            ->id() == "Claim/a");
  CHECK(spec_faults(kOurs, "Claim", "address: example.com") ==
        "missing-field spec.class; invalid-value spec.address");
}

TEST_CASE("a damaged dump gives findings with places, and nothing worse") {
  const std::string whole =
      read_file(GENERATE("testdata/dumps/cluster.yaml", "testdata/dumps/cluster.json")).value();
  constexpr std::string_view kMarks = "\n\t -:,\"'{}[]&*!|#\\0\xFF";
  std::mt19937 random(1);
  size_t findings = 0;
  for (int round = 0; round < rounds(300); ++round) {
    std::string text = whole;
    text[random() % text.size()] = kMarks[random() % kMarks.size()];
    if (round % 10 == 0) text.resize(random() % text.size());
    for (const Finding& finding : read_text(text).findings) {
      REQUIRE((finding.span.line > 0 && finding.span.column > 0));
      ++findings;
    }
  }
  CHECK(findings > rounds(50));
}

}  // namespace
}  // namespace minke::manifest
