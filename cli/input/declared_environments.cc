#include "cli/input/declared_environments.h"

#include "cli/core/backslash.h"
#include "compiler/yaml/tree.h"

namespace minke::cli {
namespace {

using repository::DeclaredEnvironment;
using repository::DeclaredSource;

class EnvironmentsReader {
 public:
  explicit EnvironmentsReader(const std::filesystem::path& settings) : settings_(settings) {
    std::error_code ignored;
    folder_ = std::filesystem::proximate(std::filesystem::absolute(settings, ignored).parent_path(),
                                         ignored);
  }

  Result<std::vector<DeclaredEnvironment>> read(const manifest::Node& map) {
    if (!map.is(manifest::NodeType::kMap))
      refuse(map.span, "environments takes a map from names to paths");
    std::vector<DeclaredEnvironment> all;
    for (const manifest::Node& entry : map.children) all.push_back(environment(entry));
    if (!error_.empty()) return fail("{}", error_);
    return all;
  }

 private:
  void refuse(Span span, std::string_view message) {
    if (error_.empty())
      error_ = fmt::format("{}:{}:{}: {}", settings_.string(), span.line, span.column, message);
  }

  static std::span<const manifest::Node> one_or_more(const manifest::Node& node) {
    return node.is(manifest::NodeType::kList) ? node.children : std::span(&node, 1);
  }

  std::string text(const manifest::Node& node) {
    if (node.text.empty() || node.is(manifest::NodeType::kNull))
      refuse(node.span, "a string is needed here");
    return std::string(node.text);
  }

  std::string path(const manifest::Node& node) {
    if (node.text.starts_with('/')) refuse(node.span, "a path here starts from this file's folder");
    return (folder_ / text(node)).lexically_normal();
  }

  DeclaredEnvironment environment(const manifest::Node& entry) {
    DeclaredEnvironment declared{.name = std::string(entry.key)};
    const bool has_fields = entry.find("paths") != nullptr;
    for (const manifest::Node& one : one_or_more(has_fields ? *entry.find("paths") : entry))
      declared.sources.push_back(source(one));
    for (const manifest::Node& field :
         has_fields ? entry.children : std::span<const manifest::Node>()) {
      if (field.key == "paths") continue;
      if (field.key != "vars") refuse(field.key_span, "an environment has paths and vars");
      if (!field.is(manifest::NodeType::kMap))
        refuse(field.span, "vars takes a map from names to values");
      for (const manifest::Node& variable : field.children) {
        if (!repository::is_variable_name(variable.key))
          refuse(variable.key_span, "this is no variable's name");
        declared.variables[std::string(variable.key)] = std::string(variable.text);
      }
    }
    return declared;
  }

  DeclaredSource source(const manifest::Node& node) {
    if (!node.is(manifest::NodeType::kMap)) return {path(node)};
    DeclaredSource chart;
    for (const manifest::Node& field : node.children) {
      if (field.key == "chart") {
        chart.glob = literal_glob(path(field));
      } else if (field.key == "values") {
        for (const manifest::Node& file : one_or_more(field))
          chart.values_files.push_back(path(file));
      } else if (field.key == "release" || field.key == "namespace") {
        (field.key == "release" ? chart.release : chart.name_space) = text(field);
      } else {
        refuse(
            field.key_span,
            "an environment has paths and vars; a chart has chart, values, release and namespace");
      }
    }
    if (chart.glob.empty()) refuse(node.span, "this needs paths, or a chart");
    return chart;
  }

  std::filesystem::path settings_, folder_;
  std::string error_;
};

}  // namespace

Result<std::vector<DeclaredEnvironment>> read_declared_environments(
    const std::filesystem::path& settings) {
  const auto source = manifest::load_source(settings);
  if (!source) return fail(source);
  const auto trees = manifest::parse_documents((*source)->text());
  // What is wrong with the file as a whole is reported where the other settings are read.
  const manifest::Node* map =
      trees && !trees->empty() ? trees->front().root.find("environments") : nullptr;
  if (map == nullptr || map->is(manifest::NodeType::kNull)) return {};
  return EnvironmentsReader(settings).read(*map);
}

}  // namespace minke::cli
