#include "compiler/cluster/status_writer.h"

#include <catch2/catch.hpp>

#include "compiler/cluster/builder.h"
#include "runtime/base/json.h"

namespace minke::cluster {
namespace {

TEST_CASE("only the status of a selected object or of the published Service wakes the writer") {
  const Resource* ingresses = find_resource("networking.k8s.io/v1", "Ingress");
  const Resource* services = find_resource("v1", "Service");
  Mirror mirror(0);
  const auto put = [&](const Resource* resource, const std::string& name, int status) {
    SortedJson object = {{"metadata", {{"namespace", "shop"}, {"name", name}}},
                         {"status", {{"count", status}}}};
    if (resource == ingresses) {
      object["spec"] = SortedJson::parse(
          R"({"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}})");
      object["spec"]["ingressClassName"] = name == "foreign" ? "other" : "minke";
    }
    mirror.update(to_stored({resource}, std::move(object)).value());
  };
  for (const char* name : {"api", "foreign", "web", "www"}) put(ingresses, name, 0);
  const driver::BuildOptions options{.to_serve = true, .skip_invalid = true};
  const auto build = Builder(mirror, options, false).apply(mirror.take_changes({}, {}))->build;
  const StatusReport report = report_status(*build, options, {});

  const auto wakes = [&](const Resource* resource, const std::string& name) {
    put(resource, name, 1);
    return concerns_status(mirror.take_changes({}, {}).statuses, report,
                           {.service = Key{services, "shop", "gateway"}});
  };
  for (const char* name : {"api", "web", "www"}) CHECK(wakes(ingresses, name));
  CHECK(wakes(services, "gateway"));
  CHECK(!wakes(ingresses, "foreign"));
  CHECK(!wakes(services, "web"));
}

}  // namespace
}  // namespace minke::cluster
