#include "compiler/prove/fates.h"

#include <map>
#include <numeric>
#include <set>

#include "runtime/base/text.h"
#include "runtime/model/apply.h"
#include "runtime/model/procedure.h"

namespace minke::prove {
namespace {

// Each value goes with its length, so that no text can pass for two values.
class Key {
 public:
  Key& add(std::string_view name, std::string_view value) {
    if (!value.empty())
      fmt::format_to(std::back_inserter(text_), " {} {} {}", name, value.size(), value);
    return *this;
  }

  Key& add(std::string_view name, const Template& value) {
    for (const auto& [part, text, group] : value.pieces)
      add(name, fmt::format("{} {} {}", static_cast<int>(part), group, text));
    return *this;
  }

  Key& add(std::string_view name, const HeaderEdits& edits) {
    for (const auto& [header, edit] : edits.edits())
      add(name, header).add(edit.removes ? "=" : "+", ":" + join(edit.added, ","));
    return *this;
  }

  Key& add(const PathEdit& edit) {
    if (const auto* replace = std::get_if<ReplacePrefix>(&edit)) {
      add("strip", replace->strips_match ? "yes" : "");
      add("prefix", replace->prefix == "/" ? "" : replace->prefix);
    } else if (const auto* whole = std::get_if<ReplacePath>(&edit)) {
      add("path", ":" + whole->path);
    } else if (const auto* build = std::get_if<BuildPath>(&edit)) {
      add("build", build->keeps_query ? "with query" : "alone").add("path", build->path);
      if (build->query) add("query", "?").add("query", *build->query);
    }
    return *this;
  }

  Key& add(const Edits& edits) {
    return add("host", edits.host)
        .add(edits.path)
        .add("request", edits.request)
        .add("response", edits.response);
  }

  Key& add(const Backend& backend) {
    return add("backend", backend.id()).add("tls", backend.tls ? describe(*backend.tls) : "");
  }

  // `mirrors` has the backend of each of those in `extras`. Their order does not count.
  Key& add(const Extras& extras, std::span<const Backend* const> mirrors) {
    std::multiset<std::string> copies;
    for (size_t i = 0; i < mirrors.size(); ++i) {
      const auto& [backend, numerator, denominator] = extras.mirrors[i];
      copies.insert(
          Key().add(*mirrors[i]).add("of", fmt::format("{}/{}", numerator, denominator)).take());
    }
    for (const std::string& copy : copies) add("mirror", copy);
    for (const std::string& text : extras.not_understood) add("foreign", text);
    return add("cors", extras.cors ? describe(*extras.cors) : "");
  }

  Key& add(const Extras& extras, const Table& table) {
    std::vector<const Backend*> mirrors;
    mirrors.reserve(extras.mirrors.size());
    for (const Mirror& mirror : extras.mirrors) mirrors.push_back(&table.backends[mirror.backend]);
    return add(extras, mirrors);
  }

  // The timeouts of single reads and writes are settings, and no part of a request's fate.
  Key& add(const Timeouts& timeouts) {
    if (timeouts.request_ms) add("request timeout", std::to_string(*timeouts.request_ms));
    if (timeouts.call_ms) add("call timeout", std::to_string(*timeouts.call_ms));
    return *this;
  }

  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

// Shares that do the same count as one, and only the ratio of the weights matters.
std::string merged(const std::map<std::string, uint64_t>& weights) {
  if (weights.size() == 1) return weights.begin()->first;
  uint64_t divisor = 0;
  for (const auto& [share, weight] : weights) divisor = std::gcd(divisor, weight);
  Key key;
  for (const auto& [share, weight] : weights) key.add(std::to_string(weight / divisor), share);
  return key.take();
}

std::string respond_key(const Respond& respond) {
  return Key()
      .add("status", std::to_string(respond.status))
      .add("response", respond.response)
      .take();
}

std::string forward_key(const Table& table, const Forward& forward) {
  std::map<std::string, uint64_t> weights;
  for (const Share& share : forward.shares) {
    const auto* id = std::get_if<BackendId>(&share.to);
    Key key;
    key.add(forward.edits.extras, table).add(share.edits.extras, table);
    if (id == nullptr) {
      weights[key.take() + respond_key(std::get<Respond>(share.to))] += share.weight;
      continue;
    }
    const Backend& backend = table.backends[*id];
    key.add(backend).add("unready", backend.endpoints.empty() ? "yes" : "");
    key.add(forward.edits).add(forward.timeouts);
    weights[key.add("then", Key().add(share.edits).take()).take()] += share.weight;
  }
  return merged(weights);
}

std::string single_fate(const Outcome& outcome) {
  Key key;
  key.add("kind", fmt::format("{} {}", static_cast<int>(outcome.kind), outcome.status));
  // Behind a redirect, the backend does not matter. Behind a 503, it does as soon as it is ready.
  if (outcome.backend != nullptr && (outcome.status == 0 || outcome.status == 503))
    key.add(*outcome.backend);
  key.add(outcome.extras, outcome.mirrors).add(outcome.timeouts);
  if (const auto& upstream = outcome.upstream)
    key.add("host", upstream->host).add("target", upstream->path + upstream->query);
  if (outcome.stream != nullptr) key.add("stream", name_of(outcome.stream->mode));
  key.add("location", outcome.location).add("request", outcome.request_edits);
  return key.add("response", outcome.response_edits).take();
}

std::string fate_of(const Outcome& outcome) {
  if (outcome.shares.empty()) return single_fate(outcome);
  std::map<std::string, uint64_t> weights;
  for (const Outcome& share : outcome.shares) weights[single_fate(share)] += share.weight;
  return merged(weights);
}

}  // namespace

std::string action_key(const Table& table, const Route& route, ActionId id) {
  const Action& action = table.actions[id];
  Key key;
  if (const auto* forward = std::get_if<Forward>(&action)) {
    key.add("forward", forward_key(table, *forward));
  } else if (const auto* redirect = std::get_if<Redirect>(&action)) {
    key.add("redirect", std::to_string(redirect->status)).add("to", redirect->location);
    key.add(redirect->path).add("response", redirect->response).add(redirect->extras, table);
  } else if (const auto* respond = std::get_if<Respond>(&action)) {
    key.add("respond", respond_key(*respond));
  } else {
    key.add("unknown", ":" + std::get<Unknown>(action).reason);
  }
  if (strips_match(action)) key.add("matched", pattern_key(route.pattern));
  if (uses_groups(action)) key.add("groups", route.groups);
  if (!route.unknown.empty()) key.add("unknown", route.location + route.unknown);
  if (route.procedure) key.add("procedure", route.procedure->key);
  return key.take();
}

std::string pattern_key(const Pattern& pattern) {
  return fmt::format("{} {} {}", static_cast<int>(pattern.kind), pattern.text.size(), pattern.text);
}

std::string conditions_key(const Conditions& conditions) {
  Key key;
  for (const Condition& condition : conditions) {
    key.add("on", fmt::format("{} {}", static_cast<int>(condition.on.source), condition.on.name));
    if (const auto* one_of = std::get_if<OneOf>(&condition.test)) {
      for (const std::string& value : one_of->values) key.add("is", ":" + value);
    } else {
      key.add("matches", ":" + std::get<RegexText>(condition.test).text);
    }
  }
  return key.take();
}

bool same_fate(const Outcome& before, const Outcome& after) {
  const auto clients = [](const Outcome& outcome) {
    return outcome.clients != nullptr ? describe(*outcome.clients) : "";
  };
  return clients(before) == clients(after) && fate_of(before) == fate_of(after);
}

}  // namespace minke::prove
