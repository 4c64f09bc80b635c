#include "runtime/observe/trace/settings.h"

#include <catch2/catch.hpp>

namespace minke::observe {
namespace {

struct SettingsFrom {
  explicit SettingsFrom(std::map<std::string, std::string> variables,
                        const TraceFlags& flags = {}) {
    settings = trace_settings(
        flags, [&](const std::string& name) { return variables[name.substr(5)]; }, warnings);
  }

  std::string endpoint() const { return settings ? settings->endpoint.shown() : "off"; }

  std::vector<std::string> warnings;
  std::optional<TraceSettings> settings;
};

TEST_CASE("nothing is exported until an endpoint is given") {
  CHECK(SettingsFrom({{"SERVICE_NAME", "edge"}}, {}).endpoint() == "off");
  CHECK(SettingsFrom({{"TRACES_EXPORTER", "otlp"}}, {}).warnings.size() == 1);
  CHECK(
      SettingsFrom({{"EXPORTER_OTLP_ENDPOINT", "http://a"}, {"SDK_DISABLED", "TRUE"}}).endpoint() ==
      "off");
  CHECK(SettingsFrom({{"EXPORTER_OTLP_ENDPOINT", "http://a"}, {"TRACES_EXPORTER", "none"}})
            .endpoint() == "off");
}

TEST_CASE("the endpoint follows OpenTelemetry's rules, and a flag beats them") {
  std::map<std::string, std::string> variables{{"EXPORTER_ZIPKIN_ENDPOINT", "http://z:1/spans"}};
  CHECK(SettingsFrom(variables).settings->encoding == Encoding::kZipkin);
  variables["EXPORTER_OTLP_ENDPOINT"] = "https://a:2/base/";
  CHECK(SettingsFrom(variables).endpoint() == "https://a:2/base/v1/traces");
  CHECK(SettingsFrom(variables).settings->encoding == Encoding::kOtlpProtobuf);
  variables["EXPORTER_OTLP_TRACES_ENDPOINT"] = "http://b:3";
  CHECK(SettingsFrom(variables).endpoint() == "http://b:3/");
  variables["TRACES_EXPORTER"] = "zipkin";
  CHECK(SettingsFrom(variables).endpoint() == "http://z:1/spans");
  CHECK(SettingsFrom(variables, {.otlp = *fetch::parse_url("c:4")}).endpoint() ==
        "http://c:4/v1/traces");
  CHECK(SettingsFrom(variables, {.zipkin = *fetch::parse_url("c:4")}).endpoint() ==
        "http://c:4/api/v2/spans");
}

TEST_CASE("the standard variables are read") {
  const SettingsFrom read({{"EXPORTER_OTLP_ENDPOINT", "http://a"},
                           {"EXPORTER_OTLP_PROTOCOL", "http/protobuf"},
                           {"EXPORTER_OTLP_TRACES_PROTOCOL", "http/json"},
                           {"EXPORTER_OTLP_HEADERS", "authorization=Basic%20a==, team = x"},
                           {"RESOURCE_ATTRIBUTES", "service.name=loses,zone=a%2Cb"},
                           {"SERVICE_NAME", "edge"},
                           {"PROPAGATORS", "b3, baggage"},
                           {"TRACES_SAMPLER", "traceidratio"},
                           {"TRACES_SAMPLER_ARG", "0.25"},
                           {"BSP_SCHEDULE_DELAY", "20"}});
  const TraceSettings& settings = *read.settings;
  CHECK(read.warnings.empty());
  CHECK(settings.encoding == Encoding::kOtlpJson);
  CHECK(settings.headers == fetch::Headers{{"authorization", "Basic a=="}, {"team", "x"}});
  CHECK((settings.resource.at("service.name") == "edge" && settings.resource.at("zone") == "a,b"));
  CHECK((settings.read == kB3 && settings.write == kB3));
  CHECK((settings.sampler.ratio == 0.25 && !settings.sampler.follow_caller));
  CHECK(settings.delay.count() == 20);
}

TEST_CASE("a bad variable for traces gives way to the one for all signals") {
  const SettingsFrom read({{"EXPORTER_OTLP_ENDPOINT", "http://a"},
                           {"EXPORTER_OTLP_TRACES_PROTOCOL", "grpc"},
                           {"EXPORTER_OTLP_PROTOCOL", "http/json"},
                           {"EXPORTER_OTLP_TRACES_TIMEOUT", "1s"},
                           {"EXPORTER_OTLP_TIMEOUT", "7"}});
  CHECK(read.warnings.size() == 2);
  CHECK((read.settings->encoding == Encoding::kOtlpJson && read.settings->timeout.count() == 7));
}

TEST_CASE("a setting that cannot do what was meant is named") {
  CHECK(SettingsFrom({{"EXPORTER_OTLP_ENDPOINT", "a:4317"}}, {}).warnings.at(0).contains("4318"));
  CHECK(SettingsFrom({{"EXPORTER_OTLP_ENDPOINT", "a"}, {"TRACES_SAMPLER_ARG", "0.01"}})
            .warnings.at(0)
            .contains("traceidratio"));
}

TEST_CASE("a bad value is named and passed over, and a key is never repeated") {
  const SettingsFrom read({{"EXPORTER_OTLP_ENDPOINT", "http://a"},
                           {"EXPORTER_OTLP_PROTOCOL", "grpc"},
                           {"EXPORTER_OTLP_HEADERS", "key=secret%0D%0AEvil: 1"},
                           {"TRACES_SAMPLER", "parentbased_traceidratio"},
                           {"TRACES_SAMPLER_ARG", "nan"},
                           {"BSP_MAX_QUEUE_SIZE", "0"}});
  CHECK(read.warnings.size() == 4);
  for (const std::string& warning : read.warnings)
    CHECK((warning.starts_with("OTEL_") && !warning.contains("secret")));
  CHECK((read.settings->headers.empty() && read.settings->sampler.ratio == 1 &&
         read.settings->queue_spans == 2048));
}

}  // namespace
}  // namespace minke::observe
