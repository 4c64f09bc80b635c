// The table as a graph from hosts through routes to backends, for Graphviz and for Mermaid.
#include <algorithm>
#include <unordered_map>

#include "cli/render/route_words.h"
#include "cli/render/routes_formats.h"
#include "compiler/diag/excerpt.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

enum class NodeRole { kHost, kRoute, kDeadRoute, kDestination };

struct GraphNode {
  NodeRole role = NodeRole::kRoute;
  std::vector<std::string> lines;
};

struct GraphEdge {
  size_t from = 0;
  size_t to = 0;
  bool dashed = false;
  std::string label;
};

// Nodes are named by their numbers, so that users' text stands only in labels.
class RouteGraph {
 public:
  explicit RouteGraph(const Json& listing) {
    for (const Json& listener : listing.value("listeners", Json::array())) {
      listeners_[listener_text(listener)] =
          add(NodeRole::kHost, {"listener " + shown(listener, "name"), shown(listener, "object"),
                                shown(listener, "protocol") + " " + shown(listener, "port"),
                                shown(listener, "hostname")});
    }
    for (const Json& set : listing.at("sets")) {
      const size_t host =
          add(NodeRole::kHost, {set.at("host").is_null() ? "any host" : shown(set, "host")});
      join_listener(set, host);
      for (const Json& route : set.at("routes")) add_route(host, route);
    }
    for (const Json& stream : listing.at("streams")) {
      const size_t node = add(NodeRole::kHost, {stream_heading(stream), object_text(stream)});
      join_listener(stream, node);
      add_destinations(node, stream, false);
    }
  }

  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;

 private:
  // Graphviz refuses very long strings, and nobody could read them.
  static std::string shortened(const std::string& line) {
    const std::string start(first_characters(line, 200));
    return start.size() < line.size() ? start + "..." : line;
  }

  size_t add(NodeRole role, const std::vector<std::string>& lines) {
    nodes.push_back({role});
    for (const std::string& line : lines) {
      if (!line.empty()) nodes.back().lines.push_back(shortened(line));
    }
    return nodes.size() - 1;
  }

  size_t destination(const std::string& text) {
    const auto [entry, is_new] = destinations_.try_emplace(text, nodes.size());
    return is_new ? add(NodeRole::kDestination, {text}) : entry->second;
  }

  void join_listener(const Json& set, size_t node) {
    if (set.contains("listener"))
      edges.push_back({listeners_.at(listener_text(set.at("listener"))), node});
  }

  void add_destinations(size_t node, const Json& route, bool dead) {
    if (route.contains("shares") && !route.contains("canary")) {
      for (const Json& share : route.at("shares"))
        edges.push_back(
            {node, destination(destination_text(share)), dead, "weight " + shown(share, "weight")});
    } else {
      edges.push_back({node, destination(destination_text(route)), dead});
    }
    for (const Json& mirror : route.value("mirrors", Json::array()))
      edges.push_back({node, destination(destination_text(mirror)), dead, "mirror"});
  }

  void add_route(size_t host, const Json& route) {
    const bool dead = route.at("dead") == true;
    const size_t node = add(dead ? NodeRole::kDeadRoute : NodeRole::kRoute,
                            {std::string(trim(pattern_text(route))), methods_text(route),
                             conditions_text(route), object_text(route), dead ? "DEAD" : ""});
    edges.push_back({host, node, dead, shown(route, "position")});
    add_destinations(node, route, dead);
    if (route.contains("canary"))
      edges.push_back({node, destination(destination_text(route.at("canary"))), dead, "canary"});
  }

  std::unordered_map<std::string, size_t> destinations_, listeners_;
};

// Graphviz reads escapes such as \N, and HTML entities, in every label.
std::string dot_label(const GraphNode& node) {
  std::string label;
  for (const char c : join(node.lines, "\n")) {
    label += c == '\n'   ? "\\n"
             : c == '&'  ? "&amp;"
             : c == '\\' ? "\\\\"
             : c == '"'  ? "\\\""
                         : std::string(1, c);
  }
  return label;
}

// Mermaid reads HTML, Markdown, icons and formulas in a label, and makes a link of "www.".
std::string mermaid_label(const GraphNode& node) {
  std::string label;
  const std::string text = join(node.lines, "\n");
  for (const char& c : text) {
    const bool before_port = c == ':' && std::all_of(&c + 1, text.data() + text.size(), is_digit);
    const bool inert = before_port || is_alnum(c) || static_cast<uint8_t>(c) >= 0x80 ||
                       std::string_view(" /,-").contains(c) ||
                       (c == '.' && !label.ends_with("www"));
    label += c == '\n' ? "<br/>"
             : inert   ? std::string(1, c)
                       : fmt::format("#{};", static_cast<int>(c));
  }
  return label;
}

}  // namespace

std::string routes_dot(const Json& listing) {
  constexpr auto kLooks =
      enum_names(", style=bold", "", ", style=dashed, color=red, fontcolor=red", ", style=rounded");
  const RouteGraph graph(listing);
  std::string text = "digraph routes {\n  rankdir=LR;\n  ordering=out;\n  node [shape=box];\n";
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    text += fmt::format("  n{} [label=\"{}\"{}];\n", i, dot_label(graph.nodes[i]),
                        kLooks[static_cast<size_t>(graph.nodes[i].role)]);
  }
  for (const GraphEdge& edge : graph.edges) {
    text += fmt::format("  n{} -> n{} [label=\"{}\"{}];\n", edge.from, edge.to, edge.label,
                        edge.dashed ? ", style=dashed, color=red" : "");
  }
  return text + "}\n";
}

std::string routes_mermaid(const Json& listing) {
  constexpr auto kOpenings = enum_names("[[", "[", "[", "(");
  constexpr auto kClosings = enum_names("]]", "]", "]:::dead", ")");
  const RouteGraph graph(listing);
  std::string text = "flowchart LR\n  classDef dead stroke:red,stroke-dasharray:4\n";
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const auto role = static_cast<size_t>(graph.nodes[i].role);
    text += fmt::format("  n{}{}\"{}\"{}\n", i, kOpenings[role], mermaid_label(graph.nodes[i]),
                        kClosings[role]);
  }
  for (const GraphEdge& edge : graph.edges) {
    text += fmt::format("  n{} {}{} n{}\n", edge.from, edge.dashed ? "-.->" : "-->",
                        edge.label.empty() ? "" : "|" + edge.label + "|", edge.to);
  }
  return text;
}

}  // namespace minke::cli
