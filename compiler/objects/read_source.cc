// From one text to the objects in it, with a tree for one object at a time.
#include <algorithm>
#include <atomic>
#include <iterator>

#include "compiler/objects/kind.h"
#include "compiler/objects/manifests.h"
#include "compiler/objects/read_object.h"
#include "compiler/objects/rules.h"
#include "compiler/yaml/parse.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

// Enough work to be worth a thread.
constexpr size_t kBatchBytes = 128 << 10;

// Calls read(piece, into) for each piece, on every core, and keeps the order of the results.
template <typename Reader>
Manifests read_in_batches(std::span<const Piece> pieces, const Reader& read) {
  std::vector<std::span<const Piece>> batches;
  for (size_t first = 0, bytes = 0, i = 0; i < pieces.size(); ++i) {
    bytes += pieces[i].text.size();
    if (bytes < kBatchBytes && i + 1 < pieces.size()) continue;
    batches.push_back(pieces.subspan(first, i + 1 - first));
    first = i + 1;
    bytes = 0;
  }
  std::vector<Manifests> results(batches.size());
  parallel_for(batches.size(), [&](size_t i) {
    for (const Piece& piece : batches[i]) read(piece, results[i]);
  });
  Manifests all;
  for (Manifests& result : results) append(all, std::move(result));
  return all;
}

// Helm starts each document with "# Source: chart/templates/ingress.yaml".
std::string_view helm_template_of(std::string_view text) {
  constexpr std::string_view kMark = "# Source: ";
  while ((text = trim(text)).starts_with('#')) {
    const std::string_view comment = text.substr(0, text.find('\n'));
    if (comment.starts_with(kMark)) return trim(comment.substr(kMark.size()));
    text.remove_prefix(comment.size());
  }
  return {};
}

// For a text that does not parse, or that was not read as an object of its own.
bool may_hold_secret(std::string_view text) {
  if (text.contains("tls.key") || text.contains("PRIVATE KEY") || text.contains("stringData")) {
    return true;
  }
  for (size_t at = 0; (at = text.find("ecret", at + 1)) != std::string_view::npos;) {
    const std::string_view before = text.substr(0, at - 1);
    if (before.substr(0, before.find_last_not_of(" \t\"':") + 1).ends_with("ind")) return true;
  }
  return false;
}

void report_text(const Piece& document, const Document& origin, Finding finding, Manifests& into) {
  if (may_hold_secret(document.text)) origin.source->conceal(document.line, document.last_line());
  finding.source = origin.source;
  finding.helm_template = origin.helm_template;
  into.findings.push_back(std::move(finding));
}

Finding syntax_finding(const SyntaxError& error) {
  Finding finding =
      make_finding(error.past_limit ? kInputLimit : kInvalidSyntax, error.message, error.span);
  finding.fix = error.fix;
  return finding;
}

Finding ignored_finding(Span place) {
  Finding finding = make_finding(kIgnoredText, "kubectl ignores the document from here on", place);
  finding.fix = "check the indentation, or put --- before this line";
  return finding;
}

// A dump, with each item parsed apart. Fails on anything unusual, such as an alias between items.
std::optional<Manifests> read_outlined_list(const Piece& document, const Document& origin) {
  const auto outline = outline_list(document);
  if (!outline) return std::nullopt;
  const auto parse_strictly = document.format == Format::kJson ? parse_json : parse_yaml;
  const Parsed shell = parse_strictly({.text = outline->shell}, {});
  if (!shell || shell->ignored.line != 0 || !is_list(shell->root)) return std::nullopt;
  const Node& items = *shell->root.find("items");
  if (items.replaces_line != 0 || !items.children.empty()) return std::nullopt;
  if (shell->root.string_at("apiVersion").empty()) return std::nullopt;
  std::atomic<bool> failed = false;
  Manifests read = read_in_batches(outline->items, [&](const Piece& item, Manifests& into) {
    if (failed) return;
    const Parsed tree = parse_strictly(item, {.passes_over = is_passed_over});
    if (!tree || tree->ignored.line != 0) {
      failed = true;
    } else if (item.format == Format::kJson) {
      read_item(tree->root, shell->root, origin, into);
    } else {
      for (const Node& node : tree->root.children) read_item(node, shell->root, origin, into);
    }
  });
  return failed ? std::nullopt : std::optional(std::move(read));
}

// A list's kind may follow its items, and so may an error. So the items wait for a second pass.
void read_whole_document(const Piece& document, const Document& origin, Manifests& into) {
  bool has_items = false;
  const Parsed tree = parse(document, {is_passed_over, [&](const Node&) { has_items = true; }});
  if (!tree) return report_text(document, origin, syntax_finding(tree.error()), into);
  if (has_items && is_list(tree->root)) {
    Piece again = document;
    if (again.format == Format::kJson && !is_json(again.text)) again.format = Format::kYaml;
    const auto take = [&](const Node& item) { read_item(item, tree->root, origin, into); };
    [[maybe_unused]] const Parsed same_as_before = parse(again, {is_passed_over, take});
  }
  read_object(tree->root, origin, into);
  if (tree->ignored.line != 0) report_text(document, origin, ignored_finding(tree->ignored), into);
}

void read_document(const Piece& document, const Document& origin, Manifests& into) {
  if (auto list = read_outlined_list(document, origin)) return append(into, std::move(*list));
  read_whole_document(document, origin, into);
}

Manifests read_documents(const Document& file) {
  const std::string_view text = file.source->text();
  // Most large JSON is one list. Trying that first saves the pass that looks for a second value.
  if (text.size() > kBatchBytes && text.starts_with('{')) {
    auto list = read_outlined_list({.text = text, .format = Format::kJson}, file);
    if (list) return std::move(*list);
  }
  return read_in_batches(split_documents(text), [&](const Piece& document, Manifests& into) {
    read_document(document, {file.source, file.options, helm_template_of(document.text)}, into);
  });
}

// It moves the parts, or copies them if `more` is const.
void append_parts(Manifests& to, auto& more) {
  const auto move_over = [&](auto member) {
    std::ranges::move(more.*member, std::back_inserter(to.*member));
  };
  to.store.append(more.store);
  move_over(&Manifests::findings);
  move_over(&Manifests::promises);
  move_over(&Manifests::unrendered);
  move_over(&Manifests::unread);
  move_over(&Manifests::custom);
  to.object_count += more.object_count;
  to.from_cluster |= more.from_cluster;
  to.is_rendered |= more.is_rendered;
  to.secrets_listed |= more.secrets_listed;
}

}  // namespace

void append(Manifests& to, Manifests&& more) { append_parts(to, more); }

void append(Manifests& to, const Manifests& more) { append_parts(to, more); }

bool has_routing_objects(const Manifests& manifests) {
  return std::ranges::any_of(kinds(), [&](const Kind& kind) {
    return kind.role == Role::kRouting && !manifests.store.of_kind(kind.name).empty();
  });
}

Manifests read_source(const std::shared_ptr<const Source>& source, const ReadOptions& options) {
  Manifests read = read_documents({source, options});
  // Only beside Kubernetes objects is it a fault to be none.
  if (read.object_count == 0) {
    std::erase_if(read.findings,
                  [](const Finding& finding) { return finding.rule == kUnknownKind.name; });
  }
  for (Finding& finding : read.findings) {
    finding.quote_source = !source->is_concealed(finding.span.line);
  }
  return read;
}

}  // namespace minke::manifest
