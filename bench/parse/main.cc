// The peers of `minke lint`: each only parses a file, and prints how much it found.
//
//   bench_parse yaml FILE   yaml-cpp's events, with nothing built
//   bench_parse json FILE   nlohmann's parse
#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/parser.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/base/file.h"

namespace {

struct ScalarCounter : YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;

  void OnScalar(Mark, Text, YAML::anchor_t, Text) override { ++scalars; }
  void OnDocumentStart(Mark) override {}
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  size_t scalars = 0;
};

size_t count_yaml_scalars(const char* path) {
  std::ifstream file(path);
  YAML::Parser parser(file);
  ScalarCounter counter;
  while (parser.HandleNextDocument(counter)) {
  }
  return counter.scalars;
}

// The tree is left to the end of the process, so that the peer does not pay for freeing it.
size_t count_json_items(const char* path) {
  static const auto* const list =
      new nlohmann::json(nlohmann::json::parse(minke::read_file(path).value()));
  return list->at("items").size();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view format = argc == 3 ? argv[1] : "";
  if (format != "yaml" && format != "json") {
    fmt::print(stderr, "usage: bench_parse yaml|json FILE\n");
    return 2;
  }
  const size_t count = format == "yaml" ? count_yaml_scalars(argv[2]) : count_json_items(argv[2]);
  fmt::print("{}\n", count);
  return count > 0 ? 0 : 1;
}
