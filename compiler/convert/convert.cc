#include "compiler/convert/convert.h"

#include <algorithm>
#include <deque>

#include "compiler/compare/annotations.h"
#include "compiler/compare/lend_backends.h"
#include "compiler/convert/closed_table.h"
#include "compiler/convert/leaks.h"
#include "compiler/convert/unseen.h"
#include "compiler/driver/plans.h"
#include "compiler/objects/names.h"
#include "compiler/routes/api.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/vendors.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"

namespace minke::convert {
namespace {

using driver::Build;

// One table on its way to one Gateway.
struct Move {
  Move(const Build& from, Target to, const driver::BuildOptions& how)
      : target(std::move(to)), source(from, how, target.trial) {
    record.primaries = find_primaries(from);
    record.blocks = find_blocks(source, record.primaries, how.table);
    const auto note_user = [&](uint32_t origin, const routes::Settings& settings) {
      for (const auto& [name, setting] : settings) record.users[setting.object].insert(origin);
    };
    for (uint32_t origin = 0; origin < source.settings().by_origin.size(); ++origin)
      note_user(origin, source.settings().by_origin[origin]);
    for (const auto& [path, settings] : source.settings().by_path) note_user(path.first, settings);
  }

  Target target;
  compare::Side source;
  Record record;
  std::optional<Table> closed;  // If any object is blocked.
  const Build* result = nullptr;
};

// A Gateway that several namespaces share should not be one tenant's to edit.
ObjectName gateway_for(const Build& source) {
  const std::string& first = source.selected[0]->object->name_space;
  const bool is_alone = std::ranges::all_of(
      source.selected, [&](const auto* one) { return one->object->name_space == first; });
  const std::string_view plan = source.plan.name;
  const std::string_view name = !source.plan.claim.empty() ? source.plan.claim
                                : plan.starts_with("class ") && !plan.contains(routes::kNoClass)
                                    ? plan.substr(6)
                                    : "ingress";
  return {is_alone && !manifest::dns_label(first) ? first : "default", std::string(name)};
}

// Those that have a written path on the host.
std::set<uint32_t> origins_on(const Table& table, std::string_view host) {
  std::set<uint32_t> origins;
  for (const Set& set : table.sets) {
    if (set.host != host) continue;
    for (const Route& route : set.routes) {
      if (!route.implicit) origins.insert(route.origin);
    }
  }
  return origins;
}

bool has_built_in_paths(const Table& table) {
  return std::ranges::any_of(table.sets, [](const Set& set) {
    return std::ranges::any_of(
        set.routes, [](const Route& route) { return route.is_built_in() && !route.path.empty(); });
  });
}

class Converter {
 public:
  Converter(const driver::BuildOptions& how, const Options& options)
      : how_(how), options_(options), reading_(how) {
    reading_.selection = {};
    reading_.profile = driver::ProfileFrom::kDefault;
    reading_.table.controller = routes::profiles()[0];
  }

  Result<Conversion> run(std::span<const Build> tables) {
    input_ = tables[0].input.get();
    if (const auto planned = plan(tables); !planned) return fail(planned);
    do {
      write();
      if (const auto read = read_back(); !read) return fail(read);
    } while (block_leaks());
    conversion_.proofs.reserve(moves_.size());
    for (const Move& move : moves_) {
      const compare::Side after(*move.result, reading_, move.source.build);
      const compare::Compared& proof = conversion_.proofs.emplace_back(
          compare::compare_sides(move.source, after, options_.depth));
      std::ranges::move(judge(proof, move.record, options_.accepted),
                        std::back_inserter(conversion_.verdicts));
      add_notes(move);
      conversion_.loses_built_in_paths |= has_built_in_paths(move.source.table);
    }
    std::ranges::stable_sort(conversion_.verdicts, {}, &ObjectVerdict::object);
    return std::move(conversion_);
  }

 private:
  const routes::Catalog& catalog() const { return *input_->catalog; }

  Result<> plan(std::span<const Build> tables) {
    Names names(catalog());
    for (const Build& source : tables) {
      if (const auto readable = check_readable(source); !readable) return readable;
      if (source.selected.empty() || !routes::is_served_by_class(*source.selected[0]->object))
        continue;
      const std::optional<ObjectName>& named = options_.parent ? options_.parent : options_.gateway;
      if (named && !moves_.empty()) {
        return fail("{} and {} need a Gateway each; choose one with --class",
                    moves_[0].source.build.plan.name, source.plan.name);
      }
      ObjectName gateway = named.value_or(gateway_for(source));
      if (!options_.parent) gateway.name = names.take("Gateway", gateway.name_space, gateway.name);
      if (named && gateway != *named)
        return fail("there is a Gateway {}; to add routes to it, give --parent", named->text());
      auto target = find_target(catalog(), gateway, options_.parent ? "" : options_.class_name);
      if (!target) return fail(target);
      moves_.emplace_back(source, std::move(*target), how_);
    }
    if (moves_.empty()) return fail("the input has no Ingress or other route to convert");
    return {};
  }

  void write() {
    Names names(catalog());
    conversion_.files.clear();
    for (Move& move : moves_) {
      const Build& source = move.source.build;
      Record& record = move.record;
      if (!record.blocks.empty())
        move.closed = closed_table(source, record.blocks, record.primaries, move.target.dialect,
                                   driver::options_for(source.plan, how_));
      const Table& table = move.closed ? *move.closed : source.table;
      Layout layout = lay_out(table, catalog(), move.target, options_.default_certificate);
      const std::vector<Document> documents =
          write_documents(layout, source, table, move.target, names);
      record.written.clear();
      for (const Document& document : documents) record.written[document.id] = document.origin;
      std::ranges::move(files_for(documents, move.source, move.target, record, layout),
                        std::back_inserter(conversion_.files));
      record.gaps = std::move(layout.gaps);
    }
    if (options_.folder.empty()) conversion_.files = {{"output", joined(conversion_.files)}};
  }

  manifest::Manifests read_files() const {
    std::vector<manifest::Manifests> parts(conversion_.files.size());
    const auto read = [&](size_t i) {
      const File& file = conversion_.files[i];
      parts[i] = manifest::read_source(
          std::make_shared<const Source>(options_.folder + file.name, file.text), {});
    };
    parts.size() == 1 ? read(0) : parallel_for(parts.size(), read);
    manifest::Manifests all;
    for (manifest::Manifests& part : parts) manifest::append(all, std::move(part));
    return all;
  }

  // The cluster as it would be with the new objects, and without the old controllers' routes.
  Result<> read_back() {
    manifest::Manifests written = read_files();
    for (const Finding& finding : written.findings) {
      if (finding.severity != Severity::kError) continue;
      return fail("cannot write {} as a valid object: {}", finding.object, finding.message);
    }
    manifest::Manifests rest = catalog().objects();
    rest.findings.clear();
    for (auto& [kind, list] : rest.store.lists()) {
      std::erase_if(list, [](const auto& object) {
        return object->type->declare != nullptr && routes::is_served_by_class(*object);
      });
    }
    manifest::Manifests all = routes::overlay(std::move(rest), std::move(written));
    compare::lend_backends(*input_, all);
    auto results = driver::build_each(driver::declare(std::move(all), reading_), reading_);
    if (!results) return fail(results);
    conversion_.results = std::move(*results);
    for (Move& move : moves_) {
      const auto found = std::ranges::find_if(conversion_.results, [&](const Build& one) {
        return one.plan.parent != nullptr &&
               move.target.gateway ==
                   ObjectName{one.plan.parent->name_space, one.plan.parent->name.value};
      });
      if (found == conversion_.results.end())
        return fail("no route can attach to the Gateway {}", move.target.gateway.text());
      move.result = &*found;
    }
    return {};
  }

  // An object whose new routes would take a blocked one's requests is blocked too. True if any was.
  bool block_leaks() {
    bool has_more = false;
    for (Move& move : moves_) {
      if (!move.closed) continue;
      Record& record = move.record;
      const Blocks known = record.blocks;
      const auto block = [&](uint32_t origin, const Leak& leak) {
        if (origin == kSharedOrigin || record.blocks.contains(origin)) return;
        record.blocks[origin].insert({origin, routes::cause::kAccess, leak.reason});
        has_more = true;
      };
      for (const Leak& leak : find_leaks(*move.closed, known, move.result->table)) {
        if (leak.object.empty()) {
          for (const uint32_t origin : origins_on(*move.closed, leak.host)) block(origin, leak);
        } else if (const auto own = record.written.find(leak.object); own != record.written.end()) {
          block(own->second, leak);
        } else {
          note(fmt::format("{} is not yours to convert, and {}", leak.object, leak.reason));
        }
      }
    }
    return has_more;
  }

  void note(std::string text) {
    if (std::ranges::count(conversion_.notes, text) == 0)
      conversion_.notes.push_back(std::move(text));
  }

  void add_notes(const Move& move) {
    const Build& source = move.source.build;
    const Target& target = move.target;
    if (target.exists() &&
        catalog().find("Gateway", target.gateway.name_space, target.gateway.name) == nullptr) {
      note(fmt::format(
          "the input lacks the Gateway {}; add it, to prove its listeners and certificates",
          target.gateway.text()));
    }
    if (move.closed && source.table.semantics->decodes_every_escape &&
        !target.dialect.regexes_come_first) {
      note("have the Gateway refuse or decode %2F, or /a%2Fb may pass a blocked /a/b by");
    }
    for (const Set& set : source.table.sets) {
      if (std::ranges::any_of(set.routes, [](const Route& one) { return !one.caveat.empty(); }))
        note(
            "undated objects decide some paths; convert a dump of the cluster to be sure of those");
    }
    for (const routes::Declaration* declaration : source.selected) {
      for (const auto& [key, value] : declaration->object->annotations) {
        if (compare::asks_for_certificate(key.value))
          note(
              "turn on cert-manager's Gateway API support, and give HTTP-01 issuers a "
              "gatewayHTTPRoute solver");
        const routes::Vendor* vendor = routes::vendor_of(key.value);
        if (vendor != nullptr && !vendor->usual_class.empty() &&
            source.plan.controller->model == routes::Controller::Model::kModelled &&
            vendor->usual_class != source.plan.controller->usual_class) {
          note(fmt::format("annotations for {} were left out, since {} does not read them",
                           vendor->name, source.plan.served_by));
        }
      }
    }
  }

  const driver::BuildOptions& how_;
  const Options& options_;
  driver::BuildOptions reading_;
  const driver::Declared* input_ = nullptr;
  std::deque<Move> moves_;
  Conversion conversion_;
};

}  // namespace

Result<Conversion> convert_tables(std::span<const driver::Build> tables,
                                  const driver::BuildOptions& how, const Options& options) {
  return Converter(how, options).run(tables);
}

}  // namespace minke::convert
