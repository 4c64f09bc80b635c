#include "compiler/repository/environment.h"

#include <algorithm>
#include <functional>
#include <ranges>

#include "compiler/objects/foreign.h"
#include "compiler/objects/kind.h"
#include "compiler/objects/read_object.h"
#include "compiler/objects/rules.h"
#include "compiler/repository/deployment.h"
#include "compiler/repository/origins.h"
#include "compiler/yaml/parse.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {

struct Environment::Rendered {
  manifest::Tree tree;
  SourcePtr source;
  const Part* part = nullptr;
};

namespace {

using manifest::Manifests;
using Role = manifest::Unread::Role;

manifest::ReadOptions options_for(const Part& part, const Variables& variables,
                                  const ReadMode& mode) {
  manifest::ReadOptions options = mode.options;
  if (!part.name_space.empty()) options.default_namespace = part.name_space;
  if (mode.stand_ins) options.default_namespace = with_stand_ins(options.default_namespace);
  options.substitute = [&variables, stand_ins = mode.stand_ins](std::string_view text) {
    const std::string known = substitute_known(text, variables);
    return stand_ins ? with_stand_ins(known) : known;
  };
  return options;
}

void read_written(const Part& part, const manifest::ReadOptions& options, Manifests& into) {
  for (const SourcePtr& source : part.named_files) append(into, read_loaded(source, true, options));
  for (const SourcePtr& source : part.plan.resources) {
    if (!manifest::is_excluded(source->name(), options.excludes))
      append(into, read_loaded(source, false, options));
  }
}

// A tool names a file that does not parse, and minke can name the line too.
void report_failure(const Part& part, const manifest::ReadOptions& options, Manifests& into) {
  const size_t before = into.findings.size();
  for (const SourcePtr& source : part.plan.resources) {
    for (Finding& finding : read_source(source, options).findings) {
      if (finding.rule == manifest::kInvalidSyntax.name)
        into.findings.push_back(std::move(finding));
    }
  }
  if (into.findings.size() == before) into.findings.push_back(*part.failure);
}

// What was not read may hold any Service or Secret that a route names.
void add_unread(const Part& part, Manifests& into) {
  for (const manifest::Unread& unread : part.plan.unread) {
    into.unread.push_back(unread);
    if (unread.role != Role::kRoutes && unread.role != Role::kFailure) continue;
    for (const char* kind : {"Service", "Secret"})
      into.promises.push_back({kind, part.name_space, ""});
  }
}

bool is_deployed(const Part* part) { return part->depth > 0; }

bool descends_from(const Part& part, const Part& other) {
  return part.id == other.id || part.id.starts_with(other.id + "\n");
}

bool bears_on_routes(const manifest::Node& object) {
  const manifest::TypeName type{object.string_at("apiVersion"), object.string_at("kind")};
  const manifest::KindVersion known = manifest::find_kind(type);
  if (!known) return manifest::foreign_role(type).has_value();
  return known.kind->role != manifest::Role::kSecret && known.kind->role != manifest::Role::kData;
}

bool is_rendered_deployer(const manifest::Node& object, const std::vector<const Part*>& parts) {
  const std::string_view kind = object.string_at("kind");
  const std::string name = fmt::format("/{}", node_at(object, "metadata.name")->text);
  return kind == "HelmRelease" &&
         std::ranges::any_of(
             parts,
             [&](const Part* part) { return part->noun == kind && part->name.ends_with(name); }) &&
         std::ranges::none_of(parts, [&](const Part* part) {
           return part->name.ends_with(name) && (part->failed || part->plan.is_partial());
         });
}

// An operation on an unknown value gives a name with four digits more.
bool uses_variable(std::string_view text, const std::string& name) {
  const std::string start = "${" + name;
  for (size_t at = 0; (at = text.find(start, at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at += start.size(), 6);
    const bool is_derived = rest.size() == 6 && rest[0] == '_' &&
                            rest.find_first_not_of("0123456789ABCDEF", 1) == 5 && rest[5] == '}';
    if (rest.starts_with('}') || is_derived) return true;
  }
  return false;
}

// A stand-in equals itself only while its value comes from the same place.
manifest::Unread variables_source(const Part& part) {
  return part.as_unread(Role::kSetting, "where its variables come from",
                        hash64(to_text(value_at(part.post_build, "substituteFrom"))));
}

bool is_about_stand_in(const Finding& finding, const manifest::Node& object) {
  const std::string_view value = node_at(object, finding.field)->text;
  const std::string written = without_stand_ins(std::string(value));
  if (written == value) return false;
  const bool is_whole = written.starts_with("${") && written.find('}') + 1 == written.size();
  return finding.group == Group::kReference || finding.rule == "certificate-host-mismatch" ||
         (is_whole && finding.group == Group::kSchema);
}

}  // namespace

Environment::Environment(Manifests plain, std::string text)
    : plain_(std::move(plain)), plain_text_(std::move(text)) {}

Environment::Environment(std::string name, std::shared_ptr<const Deployment> deployment,
                         std::vector<const Part*> parts)
    : name_(std::move(name)), deployment_(std::move(deployment)), parts_(std::move(parts)) {}

bool Environment::is_untouched() const { return deployment_ && deployment_->is_untouched; }

Manifests Environment::read(const ReadMode& mode, const Environment* other) {
  if (!deployment_) return std::move(plain_);
  std::vector<const Part*> lost;
  for (const Part* theirs : other != nullptr ? other->parts_ : std::vector<const Part*>()) {
    const auto failed_too = [&](const Part* ours) {
      return ours->id == theirs->id && ours->failed;
    };
    if (theirs->failed && std::ranges::none_of(parts_, failed_too)) lost.push_back(theirs);
  }
  Manifests all;
  for (const Part* part : parts_) {
    const auto is_lost = [&](const Part* theirs) { return descends_from(*part, *theirs); };
    if (std::ranges::any_of(lost, is_lost)) continue;
    add_unread(*part, all);
    if (is_untouched()) continue;
    const manifest::ReadOptions options = options_for(*part, deployment_->variables, mode);
    Manifests own{.is_rendered = !part->reads_as_written && !part->failed};
    if (part->reads_as_written) read_written(*part, options, own);
    if (part->failure && mode.failures_as_findings) report_failure(*part, options, own);
    read_output(*part, {options, mode.stand_ins}, own);
    // Each of these has become a part of its own.
    if (!part->failed && part->named_files.empty())
      std::erase_if(own.unread, [](const auto& unread) { return unread.role == Role::kDeployer; });
    append(all, std::move(own));
  }
  return all;
}

std::vector<manifest::Unread> Environment::deployers_lacking_in(
    const Environment& other, const Manifests& others_objects) const {
  std::vector<manifest::Unread> lacking;
  if (std::ranges::none_of(parts_, is_deployed)) return lacking;
  // The two sides may lie in different folders, so files go by their own names.
  std::set<fs::path> undeployed;
  for (const manifest::Object* object : others_objects.store.every_object()) {
    if (object->type->declare != nullptr)
      undeployed.insert(fs::path(object->source->name()).filename());
  }
  const auto account_for = [&](const Part* part) {
    for (const fs::path& file : part->plan.used) undeployed.erase(file.filename());
  };
  std::ranges::for_each(other.parts_ | std::views::filter(is_deployed), account_for);
  std::ranges::for_each(parts_ | std::views::filter(std::not_fn(is_deployed)), account_for);
  const auto is_undeployed = [&](const fs::path& file) {
    return undeployed.contains(file.filename());
  };
  for (const Part* part : parts_ | std::views::filter(is_deployed)) {
    if (std::ranges::any_of(part->plan.used, is_undeployed))
      lacking.push_back(part->as_unread(
          Role::kPolicy, "on the other side, nothing deploys its files", hash64(part->id)));
  }
  return lacking;
}

void Environment::read_output(const Part& part, const ReadMode& mode, Manifests& into) {
  Origins origins(part.plan);
  for (manifest::Piece document : manifest::split_documents(part.output)) {
    if (is_crd(document.text)) {
      ++into.object_count;
      continue;
    }
    const std::string_view written = document.text;
    const std::string text = mode.stand_ins ? with_stand_ins(written) : std::string(written);
    document.text = text;
    manifest::Parsed tree = manifest::parse(document, {.passes_over = manifest::is_passed_over});
    if (!tree) {
      Finding& finding = into.findings.emplace_back(manifest::make_finding(
          manifest::kInvalidSyntax, "in the rendered text: " + tree.error().message,
          part.plan.declared.span));
      finding.source = part.plan.declared.source;
      continue;
    }
    const SourcePtr source = origins.place(tree->root, text);
    if (manifest::is_excluded(source->name(), mode.options.excludes)) continue;
    const size_t earlier = into.findings.size() + into.unread.size();
    read_object(tree->root, {source, mode.options, template_of(text)}, into);
    if (!bears_on_routes(tree->root) && into.findings.size() + into.unread.size() == earlier)
      continue;
    if (text != written && part.noun == "Kustomization")
      into.unread.push_back(variables_source(part));

    // New ciphertext may be a new host. If a deployer was rendered, its output tells.
    for (const auto& [key, variable] : deployment_->encrypted) {
      if (uses_variable(written, variable.noun) && !is_rendered_deployer(tree->root, parts_))
        into.unread.push_back(variable);
    }
    const manifest::Node* metadata = tree->root.find("metadata");
    const std::string id = fmt::format("{}/{}", tree->root.string_at("kind"),
                                       metadata ? metadata->string_at("name") : "");
    rendered_.emplace(id,
                      std::make_shared<const Rendered>(Rendered{std::move(*tree), source, &part}));
  }
}

void Environment::locate(std::vector<Finding>& findings) const {
  std::erase_if(findings, [&](Finding& finding) {
    const std::string& id = finding.object;
    if (!id.contains('/')) return false;
    const auto [first, last] =
        rendered_.equal_range(id.substr(0, id.find('/')) + id.substr(id.rfind('/')));
    const Rendered* best = nullptr;
    for (const auto& [key, object] : std::ranges::subrange(first, last)) {
      const std::string_view own = node_at(object->tree.root, "metadata.namespace")->text;
      const std::string name_space =
          fmt::format("/{}/", own.empty() ? object->part->name_space : own);
      if (object->source == finding.source && (best == nullptr || id.contains(name_space)))
        best = object.get();
    }
    if (best == nullptr) return false;
    if (is_about_stand_in(finding, best->tree.root)) return true;
    move_to_editor(finding, best->tree.root, best->part->plan.editors);
    return false;
  });
}

std::string Environment::text(const ReadMode& mode) const {
  std::string all = plain_text_;
  for (const Part* part : parts_) {
    all += documents_text(part->output);
    if (!part->reads_as_written || part->failed) continue;
    for (const auto* sources : {&part->named_files, &part->plan.resources}) {
      for (const SourcePtr& source : *sources) {
        if (read_loaded(source, false, mode.options).object_count > 0)
          all += documents_text(substitute_known(source->text(), deployment_->variables));
      }
    }
  }
  return all;
}

std::string documents_text(std::string_view text) {
  std::string all;
  for (const manifest::Piece& document : manifest::split_documents(text))
    all.append("---\n").append(document.text).append(document.text.ends_with('\n') ? "" : "\n");
  return all;
}

}  // namespace minke::repository
