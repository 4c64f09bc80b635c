#include "runtime/admin/search.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::admin {

void Search::Word::add(const void* item, Relevance relevance) {
  Relevance& known = serving.try_emplace(item, relevance).first->second;
  known = std::min(known, relevance);
}

Search::Search(const DebugTable& debug, std::span<const std::string> words, Among among)
    : debug_(debug) {
  for (const std::string& typed : words)
    find_serving(typed, among, words_.emplace_back(Word{.text = to_lower(typed)}));
}

bool Search::occurs(const Word& word, Among among) const {
  const auto has_it = [&](const std::string& text) { return text.contains(word.text); };
  if (among == Among::kBackends)
    return std::ranges::any_of(debug_.backends, has_it, &DebugTable::BackendRow::words);
  return std::ranges::any_of(debug_.routes, has_it, &DebugTable::Row::words) ||
         std::ranges::any_of(debug_.stream_words, has_it);
}

void Search::find_serving(const std::string& typed, Among among, Word& word) const {
  auto request = request_for(typed);
  if (!request) return;
  const bool has_scheme = typed.find("://") < typed.find_first_of("/?");
  const auto server = parse_host_port(request->authority, 0);
  const bool is_name = server && server->host.contains('.') && !is_ip_address(server->host);
  // Hostless rules serve any word at all, also one that was meant as a file or an endpoint.
  const bool hostless = has_scheme || (is_name && !occurs(word, among));
  const bool whole_host = request->target == "/";
  add_serving(debug_.explainer.explain(*request), whole_host, hostless, word);
  if (has_scheme) return;
  request->https = true;
  add_serving(debug_.explainer.explain(*request), whole_host, hostless, word);
}

void Search::add_serving(const Explanation& explanation, bool whole_host, bool hostless,
                         Word& word) const {
  const Table& table = debug_.table;
  if (const Stream* stream = explanation.outcome.stream) {
    word.add(stream, Relevance::kServes);
    for (const BackendId id : backends_of(*stream))
      word.add(&table.backends[id], Relevance::kServes);
  }
  const auto is_named = [](const Candidate& each) { return each.set->kind != HostKind::kAny; };
  if (!hostless && std::ranges::none_of(explanation.candidates, is_named)) return;
  for (const Candidate& candidate : explanation.candidates) {
    if (!whole_host && candidate.verdict == Verdict::kOtherPath) continue;
    const bool first = whole_host ? candidate.set == explanation.candidates.front().set
                                  : candidate.verdict == Verdict::kWins;
    const Relevance relevance = first ? Relevance::kServes : Relevance::kFallback;
    word.add(&candidate.route(), relevance);
    for (const BackendId id : backends_of(table, candidate.route()))
      word.add(&table.backends[id], relevance);
  }
}

std::optional<Relevance> Search::of(const void* item, std::string_view text) const {
  Relevance best = Relevance::kText;
  for (const Word& word : words_) {
    if (const auto found = word.serving.find(item); found != word.serving.end()) {
      best = std::min(best, found->second);
    } else if (!text.contains(word.text)) {
      return std::nullopt;
    }
  }
  return best;
}

std::optional<Relevance> Search::of_route(size_t index) const {
  return of(debug_.routes[index].route, debug_.routes[index].words);
}

std::optional<Relevance> Search::of_stream(size_t index) const {
  return of(&debug_.table.streams[index], debug_.stream_words[index]);
}

std::optional<Relevance> Search::of_backend(size_t index) const {
  return of(&debug_.table.backends[index], debug_.backends[index].words);
}

}  // namespace minke::admin
