#include "compiler/yaml/tree.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>

namespace minke::manifest {
namespace {

Tree tree_of(std::string_view text) {
  auto trees = parse_documents(text);
  REQUIRE(trees);
  REQUIRE(trees->size() == 1);
  return std::move(trees->front());
}

std::string span_text(Span span) {
  return fmt::format("{}:{}+{}", span.line, span.column, span.length);
}

std::string refusal_of(std::string_view text) {
  const auto trees = parse_documents(text);
  REQUIRE_FALSE(trees);
  return fmt::format("{}:{} {}", trees.error().span.line, trees.error().span.column,
                     trees.error().message);
}

TEST_CASE("scalars have the types that kubectl gives them") {
  const auto type_of_scalar = [](const std::string& text) {
    return tree_of("a: " + text).root.find("a")->type;
  };
  for (const char* text : {"yes", "N", "Off", "!!bool 'on'"})
    CHECK(type_of_scalar(text) == NodeType::kBool);
  for (const char* text : {"", "~", "NULL"}) CHECK(type_of_scalar(text) == NodeType::kNull);
  for (const char* text : {"1.5", ".5", "1e30"}) CHECK(type_of_scalar(text) == NodeType::kFloat);
  for (const char* text :
       {"'1'", "oFF", "1.2.3", "1:20", "2024-01-01", "1e999", "!!str 1", "0x", "-a"}) {
    CHECK(type_of_scalar(text) == NodeType::kString);
  }
  for (const std::string text :
       {"80", "8_0", "0x50", "0120", "0o120", "80.0", "8e1", "+80", "080"}) {
    CHECK(tree_of("a: " + text).root.find("a")->integer == 80);
  }
}

TEST_CASE("places count characters, in YAML and in JSON") {
  const Tree yaml = tree_of("\uFEFF# c\r\n---\r\né: [ü, \"ab\"]\r\nb: |\r\n  x\r\n\r\n");
  CHECK(span_text(yaml.root.find("é")->children[1].span) == "3:8+4");
  CHECK(span_text(yaml.root.find("b")->key_span) == "4:1+1");
  const Tree json = tree_of("\n {\"é\": [12,\"a\\n\" , true],\n\t\"b\": -1.5e0}");
  const auto elements = json.root.find("é")->children;
  CHECK(span_text(elements[0].span) == "2:9+2");
  CHECK(span_text(elements[1].span) == "2:12+5");
  CHECK(span_text(elements[2].span) == "2:20+4");
  CHECK(span_text(json.root.find("b")->span) == "3:7+6");
  CHECK(json.root.last_line == 3);
}

TEST_CASE("the last of equal keys counts, and knows the line of the other") {
  std::string text = "a: 1\n";
  const int others = GENERATE(0, 40);
  for (int i = 0; i < others; ++i) text += fmt::format("k{}: 0\n", i);
  const Tree tree = tree_of(text + "a: 2\n");
  CHECK(tree.root.children.size() == others + 1U);
  CHECK(tree.root.find("a")->integer == 2);
  CHECK(tree.root.find("a")->replaces_line == 1);
}

TEST_CASE("a merge overrides the keys above it, and its first map wins") {
  const Tree tree = tree_of("a: 0\n!!merge <<: [{a: 1, b: 1, c: 1}, {b: 2, d: 2}]\nc: 3\n");
  CHECK(tree.root.find("a")->integer == 1);
  CHECK(tree.root.find("b")->integer == 1);
  CHECK(tree.root.find("c")->integer == 3);
  CHECK(tree.root.find("c")->replaces_line == 0);
  CHECK(tree.root.find("d")->integer == 2);
}

TEST_CASE("escapes are kubectl's") {
  const Tree tree = tree_of(R"({é: "\'a\' \\/", b: '\/\', c: "\'"})");
  CHECK(tree.root.string_at("é") == R"('a' \/)");
  CHECK(tree.root.string_at("b") == R"(\/\)");
  CHECK(span_text(tree.root.find("c")->key_span) == "1:28+1");
  CHECK(refusal_of(R"(é: "a\/")") == "1:6 this is not an escape that YAML knows");
}

TEST_CASE("a text holds YAML documents, or JSON values in a row") {
  CHECK(parse_documents("---\n# none\n--- # c\na: 1\n---\n\uFEFFb: 2\nc: 3\n---\n")->size() == 2);
  CHECK(parse_documents("{\"a\": \"}\"}{}\n{\"b\": {}}")->size() == 3);
  CHECK(parse_documents("{\"a\": 1}\n---\nb: 2\n")->size() == 2);
  CHECK(parse_documents("{a: 1,}")->size() == 1);
  CHECK(parse_documents(" \n")->empty());
}

TEST_CASE("JSON is checked in full") {
  // From the third value on, there is no second chance as YAML.
  const std::string value = GENERATE("tru", "nullx", "01", "1.", "+1", "1 2", "[1,]", "{,}", "[}",
                                     "\"\\x\"", "\"a\"b", "{\"a\" 1}", "{1: 1}", "", "1e999");
  CHECK_THAT(refusal_of("{}{}{\"a\": " + value + "}"), Catch::Contains("invalid JSON"));
}

TEST_CASE("a syntax error is placed at its cause") {
  CHECK(refusal_of("a: 1\n---\nb:\n\tc: 1\n") == "4:1 a tab cannot indent YAML");
  CHECK(refusal_of("a: 1\nb: \"x\nc: 2\n") == "2:4 this quote is never closed");
  CHECK(refusal_of("a: &x [*x]") == "1:8 this alias names no anchor that is complete before it");
  CHECK(refusal_of("  a: 1\nb: 2\n") == "2:1 this text is outside the document above");
  CHECK(refusal_of("a: 1\nb:\u00A0c\nd: 2\n") == "2:3 this is a no-break space");
  CHECK(refusal_of("// c\n{\"a\": 1}") == "1:1 JSON has no comments");
  CHECK(refusal_of("```yaml\na: 1\n```") == "1:1 this is Markdown, not YAML");
  CHECK(refusal_of("a: \x01") == "1:4 control characters are not allowed");
  CHECK(refusal_of("{\"a\": \"b\"\n \"c\": 2}") ==
        "2:2 invalid JSON: unexpected string literal; expected '}'");
}

}  // namespace
}  // namespace minke::manifest
