// Input: an artifact, whose size and checksum are repaired first. What the verifier passes is safe
// to route by, to explain, and to compile again, as diff does.
#include <cstring>

#include "compiler/link/link.h"
#include "fuzz/harness/probes.h"
#include "fuzz/harness/target.h"
#include "runtime/artifact/decode.h"
#include "runtime/artifact/dfa_table.h"
#include "runtime/artifact/verify.h"
#include "runtime/model/explain.h"
#include "runtime/router/router.h"
#include "tests/unit/served.h"

namespace minke::fuzz {
namespace {

// On the heap, since AddressSanitizer does not guard a mapping.
std::vector<char> repaired(std::string_view input) {
  std::vector<char> file(input.begin(), input.end());
  if (file.size() < sizeof(format::Header)) return file;
  auto* header = reinterpret_cast<format::Header*>(file.data());
  header->file_size = file.size();
  header->checksum = format::checksum_of({file.data(), file.size()});
  return file;
}

void check_tables(const Sections& sections, const RequestPath& path) {
  for (const format::Automaton& automaton : sections.automata) {
    const uint32_t answer = run_table(
        sections.tables.substr(automaton.table.first, automaton.table.count), path.normal().data());
    const size_t lists =
        sections.details
            ? sections.details->candidates[&automaton - sections.automata.data()].size()
            : 0;
    require(answer == kNoMatch || answer < automaton.route_count + lists,
            "a table answers with routes of its set");
  }
}

void check_routing(const Router& router, const Request& request, const RequestPath& path) {
  const format::Route* route = routed(router, request, path);
  if (route == nullptr) return;
  const Applied applied = served(router, *route, path);
  const std::string target = applied.target + applied.host + applied.location;
  require(applied.status != 0 || applied.backend.value() < router.artifact().backends.size(),
          "a route has an action");
  require(std::ranges::all_of(target, [](char c) { return c > ' ' && c < 0x7F; }),
          "an artifact cannot break a request line", target);
}

void check_relinking(const Table& table) {
  const auto linked = link::link_artifact(table, {});
  require(linked.has_value(), "a decoded table links");
  const auto again = Artifact::from_bytes(linked->bytes);
  require(again && decode_table(**again) == table, "linking loses nothing of a decoded table");
}

}  // namespace

void check_input(std::string_view input) {
  const std::vector<char> file = repaired(input);
  const std::string_view bytes(file.data(), file.size());
  const auto sections = find_sections(bytes);
  if (!sections || !verify(*sections)) return;

  const auto artifact = Artifact::from_bytes(bytes);
  require(artifact.has_value(), "the loader takes what the verifier passes");
  const auto router = Router::create(*artifact, MatcherKind::kTable);
  const Table table = decode_table(*sections);
  const Explainer explainer(table);
  for (const Request& request : probes_for(table)) {
    RequestPath path;
    if (path.assign(request.target) != PathFault::kNone) continue;
    check_tables(*sections, path);
    if (router) check_routing(**router, request, path);
    explainer.explain(request);
  }
  check_relinking(table);
}

}  // namespace minke::fuzz
