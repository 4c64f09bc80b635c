#include "runtime/artifact/verify_details.h"

#include <algorithm>

#include "runtime/artifact/details.h"
#include "runtime/base/text.h"
#include "runtime/model/apply.h"
#include "runtime/model/sendable.h"

namespace minke {
namespace {

class DetailsVerifier {
 public:
  explicit DetailsVerifier(const Sections& sections) : s_(sections), details_(*sections.details) {}

  Result<> run() {
    check("listener", details_.listeners);
    check("absentee", details_.absentees);
    check("action", details_.actions);
    check("route", details_.routes);
    check("set", details_.set_listeners);
    check("backend", details_.backend_tls);
    check("certificate", details_.certificates);
    check("stream", details_.streams);
    check("automaton", details_.candidates);
    return verdict_;
  }

 private:
  template <typename T>
  void check(std::string_view what, const std::vector<T>& values) {
    for (size_t i = 0; verdict_ && i < values.size(); ++i) {
      if (!valid(values[i], i)) verdict_ = fail("it is damaged: {} {} is not valid", what, i);
    }
  }

  bool is_backend(std::optional<BackendId> id) const { return !id || *id < s_.backends.size(); }
  bool is_listener(uint32_t number) const { return number < details_.listeners.size(); }

  bool valid(const Listener& listener, size_t /*index*/) const {
    return listener.port != kAnyPort && listener.transport != Transport::kHttpAndHttps &&
           listener.origin < s_.origins.size();
  }

  bool valid(const Absentee& absentee, size_t /*index*/) const {
    return absentee.origin < s_.origins.size();
  }

  bool mirrors_exist(const Extras& extras) const {
    return std::ranges::all_of(extras.mirrors,
                               [&](const Mirror& one) { return is_backend(one.backend); });
  }

  bool valid(const std::string& packed, size_t /*index*/) {
    const std::optional<Action> action = unpack_action(packed);
    if (!action || !why_unsendable(*action).empty()) return false;
    strips_.push_back(strips_match(*action));
    if (const auto* redirect = std::get_if<Redirect>(&*action))
      return mirrors_exist(redirect->extras);
    const auto* forward = std::get_if<Forward>(&*action);
    return forward == nullptr || (mirrors_exist(forward->edits.extras) &&
                                  std::ranges::all_of(forward->shares, [&](const Share& share) {
                                    const auto* backend = std::get_if<BackendId>(&share.to);
                                    return (backend == nullptr || is_backend(*backend)) &&
                                           mirrors_exist(share.edits.extras);
                                  }));
  }

  bool valid(const RouteDetail& route, size_t index) const {
    const auto can_be_tested = [](const Condition& condition) {
      const auto* one_of = std::get_if<OneOf>(&condition.test);
      return one_of != nullptr ? std::ranges::is_sorted(one_of->values)
                               : condition.on.source != Attribute::Source::kMethod;
    };
    return route.action < details_.actions.size() &&
           std::ranges::all_of(route.conditions, can_be_tested) &&
           !(strips_[route.action] && s_.routes[index].kind == MatchKind::kRegex);
  }

  bool valid(uint32_t listener, size_t set) const {
    return is_listener(listener) && s_.sets[set].dispatches.count == 1;
  }

  static bool valid(const std::optional<BackendTls>& tls, size_t /*index*/) {
    if (!tls) return true;
    const std::vector<std::string_view> id = split(tls->client_certificate, '/');
    return is_visible(tls->server_name) &&
           (tls->client_certificate.empty() ||
            (id.size() == 3 && std::ranges::all_of(id, is_file_name)));
  }

  // What a record has too was checked there.
  bool valid(const Certificate& certificate, size_t index) const {
    const format::Certificate& record = s_.certificates[index];
    return is_listener(certificate.listener) && certificate.host == s_.text(record.host) &&
           certificate.name_space == s_.text(record.name_space) &&
           certificate.secret == s_.text(record.secret) && certificate.origin == record.origin;
  }

  bool valid(const Stream& stream, size_t index) const {
    const format::Stream& record = s_.streams[index];
    uint64_t total = 0;
    for (const StreamShare& share : stream.shares) {
      total += share.weight;
      if (share.weight == 0 || total > UINT32_MAX || !is_backend(share.backend)) return false;
    }
    return is_listener(stream.listener) && stream.mode == record.mode &&
           stream.host == s_.text(record.host) && stream.port == record.port &&
           stream.secret == s_.text(record.secret) && stream.origin == record.origin &&
           stream.backend == format::unless_absent(record.backend);
  }

  bool valid(const std::vector<Candidates>& lists, size_t automaton) const {
    return std::ranges::all_of(lists, [&](const Candidates& list) {
      return !list.empty() && std::ranges::is_sorted(list) &&
             list.back() < s_.automata[automaton].route_count;
    });
  }

  const Sections& s_;
  const Details& details_;
  std::vector<bool> strips_;  // For each action.
  Result<> verdict_;
};

}  // namespace

bool details_fit(const Sections& sections) {
  const Details& details = *sections.details;
  return details.routes.size() == sections.routes.size() &&
         details.set_listeners.size() == sections.sets.size() &&
         details.origin_dates.size() == sections.origins.size() &&
         details.backend_tls.size() == sections.backends.size() &&
         details.certificates.size() == sections.certificates.size() &&
         details.streams.size() == sections.streams.size() &&
         details.candidates.size() == sections.automata.size();
}

Result<> verify_details(const Sections& sections) { return DetailsVerifier(sections).run(); }

}  // namespace minke
