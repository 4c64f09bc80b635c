#include <algorithm>

#include "cli/core/command.h"
#include "cli/core/terminal.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/router/router.h"

namespace minke::cli {
namespace {

Json describe_artifact(const Artifact& artifact) {
  std::vector<std::string> targets;
  size_t code_bytes = 0;
  for (const Sections::Code& code : artifact.code) {
    targets.emplace_back(target_name(code.target));
    code_bytes += code.bytes.size();
  }
  Json json;
  json["format_version"] = artifact.header->version;
  json["hash"] = artifact.hash();
  json["bytes"] = artifact.size();
  json["profile"] = semantics_of(artifact).name;
  json["routes"] = artifact.routes.size();
  json["hosts"] = count_hosts(artifact);
  if (artifact.details) json["listeners"] = artifact.details->listeners.size();
  json["backends"] = artifact.backends.size();
  json["endpoints"] = artifact.endpoints.size();
  json["certificates"] = artifact.certificates.size();
  json["streams"] = artifact.streams.size();
  json["automata"] = artifact.automata.size();
  json["fallback_regexes"] =
      artifact.fallbacks.size() - artifact.filtered.size() +
      std::ranges::count(artifact.filtered, format::kAbsent, &format::Filtered::automaton);
  json["table_bytes"] = artifact.tables.size();
  json["targets"] = targets;
  json["native_code_bytes"] = code_bytes;
  const std::string_view address = artifact.text(artifact.settings->address);
  json["address"] = address.empty() ? Json() : Json(address);
  return json;
}

std::string description_text(const Json& description) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [key, value] : description.items()) {
    if (value.is_null()) continue;
    std::string label = key;
    std::ranges::replace(label, '_', ' ');
    rows.push_back({label, value.is_string()   ? printable(value.get<std::string>())
                           : value.is_number() ? value.dump()
                           : value.empty()     ? "none (portable)"
                                           : join(value.get<std::vector<std::string>>(), ", ")});
  }
  return join(align_columns(rows, "  "), "");
}

class Inspect : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("FILE", path_, "An artifact from minke compile").required = true;
    flags.choice("--format", format_, {"text", "json"}, "The form of the answer");
  }

  Result<int> run() override {
    const auto artifact = Artifact::load(path_);
    if (!artifact) return fail(artifact);
    if (const auto usable = Router::create(*artifact, MatcherKind::kTable); !usable) {
      return fail("cannot load {}: {}", path_, usable.error());
    }
    const Json description = describe_artifact(**artifact);
    print(format_ == "json"
              ? json_text(description)
              : fmt::format("{}: verified\n{}", printable(path_), description_text(description)));
    return kExitFine;
  }

 private:
  std::string path_;
  std::string format_ = "text";
};

const Registration<Inspect> kInspect({
    .name = "inspect",
    .summary = "Verify an artifact and describe it",
    .examples = {"minke inspect routes.minke", "minke inspect routes.minke --format json"},
});

}  // namespace
}  // namespace minke::cli
