#include "compiler/cases/read_cases.h"

#include <algorithm>
#include <array>

#include "compiler/yaml/tree.h"
#include "runtime/base/text.h"

namespace minke::cases {
namespace {

using manifest::Node;
using manifest::NodeType;
using Keys = std::span<const std::string_view>;

constexpr auto kFileKeys = enum_names("cases");
constexpr auto kCaseKeys = enum_names("name", "url", "method", "headers", "sni", "expect");
constexpr auto kExpectKeys = enum_names("backend", "status", "upstream", "object", "path",
                                        "location", "canary", "response_headers", "shares");
constexpr auto kUpstreamKeys = enum_names("host", "path", "query", "headers");

constexpr size_t kMostErrors = 20;
constexpr std::string_view kSample =
    "write cases: [{url: https://shop.example.com/cart, expect: {backend: shop/cart}}]";

std::string listed(Keys keys) {
  return join(std::vector<std::string>(keys.begin(), keys.end()), ", ");
}

class CaseReader {
 public:
  explicit CaseReader(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

  std::expected<std::vector<Case>, std::vector<Finding>> run() {
    if (const auto trees = manifest::parse_documents(source_->text())) {
      for (const manifest::Tree& tree : *trees) read_document(tree.root);
    } else {
      error(trees.error().span, trees.error().message, trees.error().fix);
    }
    if (errors_.empty() && cases_.empty()) error({1, 1, 0}, "the file holds no case", kSample);
    if (!errors_.empty()) return std::unexpected(std::move(errors_));
    return std::move(cases_);
  }

 private:
  void error(Span span, std::string message, std::string_view fix = "") {
    if (errors_.size() == kMostErrors) return;
    errors_.push_back({.rule = "invalid-case",
                       .message = std::move(message),
                       .source = source_,
                       .span = span,
                       .fix = std::string(fix),
                       .quote_source = may_quote_});
  }

  // A key with no value has a place, where its value has none to show.
  static Span place(const Node& node) {
    return node.is(NodeType::kNull) && !node.key.empty() ? node.key_span : node.span;
  }

  // False unless it is a map with only these keys.
  bool check_map(const Node& node, std::string_view what, Keys keys) {
    if (!node.is(NodeType::kMap)) {
      error(place(node), fmt::format("{} must be a map, and is {}", what, type_name(node.type)),
            "its keys are " + listed(keys));
      return false;
    }
    const size_t before = errors_.size();
    for (const Node& value : node.children) {
      if (std::ranges::count(keys, value.key) == 0) {
        error(value.key_span, fmt::format("{} has no key \"{}\"", what, value.key),
              advice(value.key, keys));
      } else if (value.replaces_line != 0) {
        error(value.key_span,
              fmt::format("\"{}\" was already given on line {}", value.key, value.replaces_line));
      }
    }
    return errors_.size() == before;
  }

  static std::string advice(std::string_view key, Keys keys) {
    if (keys.data() == kCaseKeys.data() && std::ranges::count(kExpectKeys, key) > 0)
      return "indent it under expect";
    if (const auto meant = closest(key, keys)) return fmt::format("did you mean \"{}\"?", *meant);
    return "its keys are " + listed(keys);
  }

  // As it is written, so that a name such as `no` or `404` needs no quotes.
  std::optional<std::string> text(const Node& map, std::string_view key,
                                  bool may_be_empty = false) {
    const Node* node = map.find(key);
    if (node == nullptr) return std::nullopt;
    if (node->is(NodeType::kList) || node->is(NodeType::kMap)) {
      error(node->key_span,
            fmt::format("{} must be a string, and is {}", key, type_name(node->type)));
    } else if (node->is(NodeType::kNull) || (node->text.empty() && !may_be_empty)) {
      error(place(*node), fmt::format("{} has no value", key), "give it one, or remove the key");
    } else {
      return std::string(node->text);
    }
    return std::nullopt;
  }

  void read_document(const Node& root) {
    if (root.is(NodeType::kMap) && root.find("kind") != nullptr) {
      may_quote_ = false;  // It may be a Secret.
      return error(root.span, "this is a Kubernetes object, and no file of cases",
                   "name the cases first: minke test CASES INPUT...");
    }

    if (!check_map(root, "a file of cases", kFileKeys)) return;
    const Node* list = root.find("cases");
    if (list == nullptr || list->is(NodeType::kNull)) return;
    if (!list->is(NodeType::kList))
      return error(list->key_span, "cases must be a list", "start each case with a dash");
    for (const Node& node : list->children) read_case(node);
  }

  void read_case(const Node& node) {
    if (!check_map(node, "a case", kCaseKeys)) return;
    Case test{
        .name = text(node, "name").value_or(""), .request = read_request(node), .span = node.span};
    if (const Node* expect = node.find("expect")) {
      read_expectations(*expect, test);
    } else {
      error(node.span, "this case expects nothing, so it cannot fail",
            "add expect, with any of " + listed(kExpectKeys));
    }
    cases_.push_back(std::move(test));
  }

  Request read_request(const Node& node) {
    const std::string method = text(node, "method").value_or("GET");
    const auto url = text(node, "url");
    // No route names a method such as "post", so the case would test something else than was meant.
    if (!std::ranges::all_of(
            method, [](char c) { return is_upper(c) || is_digit(c) || c == '-' || c == '_'; })) {
      error(node.find("method")->span, fmt::format("\"{}\" is not an HTTP method", method),
            "write it in capitals, such as POST");
      return {};
    }
    if (node.find("url") == nullptr) error(node.span, "this case has no url");
    if (!url) return {};
    auto request = request_for(*url, method);
    if (!request) {
      error(node.find("url")->span, request.error());
      return {};
    }
    request->server_name = text(node, "sni").value_or("");
    for (const Node& header : entries(node, "headers")) {
      const std::string value =
          text(*node.find("headers"), header.key, /*may_be_empty=*/true).value_or("");
      if (const auto added = request->add_header(fmt::format("{}: {}", header.key, value)); !added)
        error(header.key_span, added.error());
    }
    return std::move(*request);
  }

  // Of a map whose keys are the user's own. It may be absent.
  std::span<const Node> entries(const Node& parent, std::string_view key) {
    const Node* map = parent.find(key);
    if (map == nullptr) return {};
    if (map->is(NodeType::kMap) && !map->children.empty()) return map->children;
    error(map->key_span, fmt::format("{} must be a map that is not empty", key),
          fmt::format("write {}: {{NAME: VALUE}}", key));
    return {};
  }

  // A null stands for a header that must be absent.
  void read_headers(const Node& parent, std::string_view key, Aspect aspect, Case& test) {
    for (const Node& header : entries(parent, key)) {
      const auto value = header.is(NodeType::kNull)
                             ? ""
                             : text(*parent.find(key), header.key, /*may_be_empty=*/true);
      if (value) test.expectations.push_back({aspect, *value, to_lower(header.key)});
    }
  }

  void read_shares(const Node& expect, Case& test) {
    const std::span<const Node> shares = entries(expect, "shares");
    for (const Node& share : shares) {
      if (!share.is(NodeType::kInteger) || share.integer < 0 || share.integer > INT32_MAX)
        error(place(share), "a share must be a whole number, such as a weight or a percentage");
      test.expectations.push_back(
          {Aspect::kShare, std::to_string(share.integer), std::string(share.key)});
    }
    if (!shares.empty() && std::ranges::count(shares, 0, &Node::integer) == std::ssize(shares))
      error(shares[0].key_span, "the shares add up to 0, so they assert nothing");
  }

  bool asserts_something(const Node& node, Keys keys) {
    if (node.is(NodeType::kNull) || (node.is(NodeType::kMap) && node.children.empty())) {
      error(node.key_span, fmt::format("{} is empty, so it asserts nothing", node.key),
            "give it any of " + listed(keys));
      return false;
    }
    return check_map(node, node.key, keys);
  }

  void read_expectations(const Node& expect, Case& test) {
    const auto add = [&](const Node& map, std::string_view key, Aspect aspect) {
      const bool may_be_empty = aspect == Aspect::kPath || aspect == Aspect::kUpstreamQuery;
      if (auto value = text(map, key, may_be_empty))
        test.expectations.push_back({aspect, std::move(*value)});
    };
    if (!asserts_something(expect, kExpectKeys)) return;
    add(expect, "backend", Aspect::kBackend);
    add(expect, "object", Aspect::kObject);
    add(expect, "path", Aspect::kPath);
    add(expect, "location", Aspect::kLocation);
    add(expect, "canary", Aspect::kCanary);
    read_status(expect, test);
    read_headers(expect, "response_headers", Aspect::kResponseHeader, test);
    read_shares(expect, test);
    if (const Node* upstream = expect.find("upstream");
        upstream != nullptr && asserts_something(*upstream, kUpstreamKeys)) {
      add(*upstream, "host", Aspect::kUpstreamHost);
      add(*upstream, "path", Aspect::kUpstreamPath);
      add(*upstream, "query", Aspect::kUpstreamQuery);
      read_headers(*upstream, "headers", Aspect::kUpstreamHeader, test);
    }
  }

  void read_status(const Node& expect, Case& test) {
    const auto written = text(expect, "status");
    if (!written) return;
    const int status = parse_integer<int>(*written).value_or(0);
    if (status < 100 || status > 599)
      error(expect.find("status")->span, "status must be a number from 100 to 599");
    if (const Node* upstream = expect.find("upstream")) {
      error(upstream->key_span, "no request has both a status and an upstream",
            "remove status: it is what the gateway answers itself, and never the backend's answer");
    }
    test.expectations.push_back({Aspect::kStatus, std::to_string(status)});
  }

  std::shared_ptr<const Source> source_;
  std::vector<Case> cases_;
  std::vector<Finding> errors_;
  bool may_quote_ = true;
};

}  // namespace

std::expected<std::vector<Case>, std::vector<Finding>> read_cases(
    const std::shared_ptr<const Source>& source) {
  return CaseReader(source).run();
}

}  // namespace minke::cases
