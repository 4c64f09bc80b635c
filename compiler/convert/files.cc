#include "compiler/convert/files.h"

#include <algorithm>

#include "compiler/diag/excerpt.h"
#include "runtime/base/text.h"

namespace minke::convert {
namespace {

// Users' text must not end the comment. YAML has more line breaks than ASCII has.
std::string comment(std::string_view text) {
  std::string line = "# ";
  for (const char c : printable(first_characters(text, 300)))
    line += static_cast<uint8_t>(c) < 0x7F ? c : '?';
  return line + "\n";
}

std::string backend_text(const routes::BackendRef& backend) {
  const manifest::PortRef& port = backend.port;
  return backend.name.value + ":" + (port.name.empty() ? std::to_string(port.number) : port.name);
}

std::string closed_paths(const routes::Declaration& declaration) {
  std::string text;
  for (const routes::PathRule& rule : declaration.paths) {
    text += comment(fmt::format("  {}{} went to {}", declaration.hosts[rule.host].name.value,
                                rule.path.value, backend_text(rule.backend)));
  }
  for (const routes::BackendRef& backend : declaration.rule_backends)
    text += comment(fmt::format("  {} was {}", backend.name.path, backend_text(backend)));
  return text;
}

std::string remarks_on(uint32_t origin, const compare::Side& source, const Record& record,
                       const Layout& layout) {
  const Origin& object = source.table.origins[origin];
  std::string text =
      comment(fmt::format("From {} {}, in {}.", object.kind, object.short_name(), object.file));
  if (const auto block = record.blocks.find(origin); block != record.blocks.end()) {
    for (const Gap& gap : block->second) text += comment("Blocked: " + gap.text);
    text += comment("Its rules have no backend, and so answer 500. Guard them before you add one.");
    text += closed_paths(*source.build.selected[origin]);
  }
  if (const auto primaries = record.primaries.find(origin); primaries != record.primaries.end()) {
    for (const uint32_t primary : primaries->second)
      text += comment("Its backends are in the routes from " + source.table.origins[primary].id());
  }
  if (source.build.left_out.contains(source.build.selected[origin]->object))
    text += comment("Its controller leaves it out, or a part of it.");
  for (const auto& [name, setting] : source.settings().by_origin[origin]) {
    if (!record.blocks.contains(origin) || setting.cause != routes::cause::kAccess)
      text += comment("Left out: " + name);
  }
  const auto& by_path = source.settings().by_path;
  for (auto path = by_path.lower_bound({origin, ""});
       path != by_path.end() && path->first.first == origin; ++path) {
    for (const auto& [name, setting] : path->second)
      text += comment(fmt::format("Left out of {}: {}", path->first.second, name));
  }
  for (auto gap = layout.gaps.lower_bound({origin});
       gap != layout.gaps.end() && gap->origin == origin; ++gap)
    text += comment("Left out: " + gap->text);
  if (const auto dead = layout.dead.find(origin); dead != layout.dead.end()) {
    for (const std::string& path : dead->second)
      text += comment(fmt::format("Left out: {}, which no request reaches", path));
  }
  return text;
}

// A namespace has no dot, so two objects get one name only if they are copies.
std::string file_name_of(const Origin& object) {
  const std::string name =
      as_name(to_lower(object.kind) + "." + object.name_space + "." + object.name);
  return name + ".yaml";
}

bool has_document(std::string_view text) { return text.contains("\napiVersion: "); }

}  // namespace

std::vector<File> files_for(std::span<const Document> documents, const compare::Side& source,
                            const Target& target, const Record& record, const Layout& layout) {
  std::map<uint32_t, std::vector<std::string>> by_origin;
  for (const Document& document : documents) by_origin[document.origin].push_back(document.yaml);
  std::map<std::string, std::string> texts;
  for (uint32_t origin = 0; origin < source.build.selected.size(); ++origin) {
    std::string& text = texts[file_name_of(source.table.origins[origin])];
    text += has_document(text) && by_origin.contains(origin) ? "---\n" : "";
    text += remarks_on(origin, source, record, layout) + join(by_origin[origin], "---\n");
  }
  std::vector<File> files;
  if (by_origin.contains(kSharedOrigin)) {
    std::string text = comment(fmt::format("For all objects of {}.", source.build.plan.name));
    for (const auto& [name, setting] : source.settings().of_table)
      text += comment("Left out: " + name);
    files.push_back({file_name_of({"Gateway", target.gateway.name_space, target.gateway.name}),
                     text + join(by_origin[kSharedOrigin], "---\n")});
  }
  for (auto& [name, text] : texts) files.push_back({name, std::move(text)});
  return files;
}

std::string joined(std::span<const File> files) {
  std::string text, remarks;
  for (const File& file : files) {
    remarks += file.text;
    if (!has_document(file.text)) continue;
    (text += text.empty() ? "" : "---\n") += remarks;
    remarks.clear();
  }
  return text + remarks;
}

}  // namespace minke::convert
