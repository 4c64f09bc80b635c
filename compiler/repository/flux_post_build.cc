// Fills in the variables of a Flux Kustomization's output.
#include <re2/re2.h>

#include <algorithm>

#include "compiler/repository/flux_references.h"
#include "compiler/yaml/pieces.h"
#include "runtime/base/hash.h"

namespace minke::repository {
namespace {

// Adds those of the part's ConfigMaps and Secrets, and returns a hash of all their ciphertext.
uint64_t add_held_variables(Part& part, const Cluster& cluster, Variables& variables,
                            std::map<std::string, manifest::Unread>& encrypted) {
  uint64_t ciphertexts = 0;
  for (const Value& from : list_at(part.post_build, "substituteFrom")) {
    const Object* holder = find_referent(cluster, from, part.own_namespace);
    if (holder == nullptr) continue;
    for (auto& [name, text] : data_of(*holder)) {
      std::erase(text, '\n');
      variables[name] = is_ciphertext(*holder, text) ? std::nullopt : std::optional(text);
      if (variables[name]) continue;
      ciphertexts += hash_of_parts({name, text});
      encrypted[holder->id() + " " + name] = {
          .role = manifest::Unread::Role::kSetting,
          .source = holder->place.source,
          .span = holder->place.span,
          .noun = name,
          .name = fmt::format("${{{}}} of {}", name, holder->id()),
          .reason = holder->kind == "SealedSecret" ? "sealed" : "encrypted with SOPS",
          .hash = hash64(text)};
    }
    if (holder->kind == "ConfigMap") part.plan.editors.push_back(holder->place);
  }
  return ciphertexts;
}

void substitute_in_output(Part& part, const Variables& variables) {
  static const RE2 kDisabled(R"(\n    kustomize\.toolkit\.fluxcd\.io/substitute: "?disabled)");
  std::string output;
  for (const manifest::Piece& document : manifest::split_documents(part.output)) {
    if (!output.empty()) output += "---\n";
    output += RE2::PartialMatch(document.text, kDisabled)
                  ? std::string(document.text)
                  : substitute_as_flux(document.text, variables);
    if (output.size() > kMaxRenderOutputBytes) {
      part.give_up("its variables make it longer than the limit", "", hash64(output));
      output.clear();
      break;
    }
  }
  part.output = std::move(output);
}

}  // namespace

bool has_variable_sources(const Part& part, const Cluster& cluster) {
  return std::ranges::all_of(list_at(part.post_build, "substituteFrom"), [&](const Value& from) {
    return find_referent(cluster, from, part.own_namespace) != nullptr;
  });
}

void apply_post_build(Part& part, const Cluster& cluster, const Variables& given,
                      std::map<std::string, manifest::Unread>& encrypted) {
  Variables variables;
  const uint64_t ciphertexts = add_held_variables(part, cluster, variables, encrypted);
  if (const Value& own = value_at(part.post_build, "substitute"); own.is_object()) {
    for (const auto& [name, value] : own.items()) variables[name] = scalar_text(value);
  }
  for (const auto& [name, value] : given) variables[name] = value;
  uint64_t hash = 0;
  for (const auto& [name, value] : variables) hash += hash_of_parts({name, value.value_or("")});
  part.plan.depend_on(hash);
  if (!part.failed) return substitute_in_output(part, variables);
  // What was not rendered may use any variable.
  part.plan.unread.back().hash += hash64(std::to_string(hash), ciphertexts);
}

}  // namespace minke::repository
