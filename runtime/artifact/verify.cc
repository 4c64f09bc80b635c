#include "runtime/artifact/verify.h"

#include <algorithm>
#include <bit>

#include "runtime/artifact/details.h"
#include "runtime/artifact/dfa_table.h"
#include "runtime/artifact/verify_details.h"
#include "runtime/model/sendable.h"

namespace minke {
namespace {

using format::kAbsent;

bool fits(format::Range range, size_t size) { return uint64_t{range.first} + range.count <= size; }

template <typename Enum>
bool exists(Enum value) {
  return static_cast<size_t>(value) < kEnumNames<Enum>.size();
}

class Verifier {
 public:
  explicit Verifier(const Sections& sections) : s_(sections) {}

  // In this order: a check may follow indexes into records that were checked before it.
  Result<> run() {
    check("settings", std::span(s_.settings, 1));
    check("origin", s_.origins);
    check("policy", s_.policies);
    check("endpoint", s_.endpoints);
    check("backend", s_.backends);
    check("route", s_.routes);
    check("automaton", s_.automata);
    check("prefilter", s_.prefilters);
    check("dispatch", s_.dispatches);
    check("set", s_.sets);
    check("host slot", s_.host_slots);
    check("certificate", s_.certificates);
    check("stream", s_.streams);
    check("code", std::span(s_.code));
    return verdict_ && s_.details ? verify_details(s_) : verdict_;
  }

 private:
  template <typename T, size_t N>
  void check(std::string_view what, std::span<const T, N> records) {
    for (size_t i = 0; verdict_ && i < records.size(); ++i) {
      if (!valid(records[i])) verdict_ = fail("it is damaged: {} {} is not valid", what, i);
    }
  }

  bool valid(format::Str string) const {
    const size_t start = static_cast<uint32_t>(string) + sizeof(uint32_t);
    return start <= s_.strings.size() && s_.text(string).size() <= s_.strings.size() - start;
  }

  bool valid(std::initializer_list<format::Str> strings) const {
    return std::ranges::all_of(strings, [this](format::Str string) { return valid(string); });
  }

  // Text that the gateway writes into a request's head.
  bool is_token(format::Str string) const { return valid(string) && is_visible(s_.text(string)); }

  bool is_file_name(format::Str string) const {
    return valid(string) && minke::is_file_name(s_.text(string));
  }

  bool valid(const format::Settings& settings) const {
    const bool probing_ends = std::has_single_bit(s_.host_slots.size()) &&
                              std::ranges::any_of(s_.host_slots, [](format::HostSlot slot) {
                                return slot.set == kAbsent;
                              });
    return probing_ends && valid(settings.address) &&
           settings.semantics < format::kSemantics.size() &&
           format::kSemantics[settings.semantics]->has_listeners == (s_.details != nullptr) &&
           (!s_.details || details_fit(s_)) && s_.filtered.size() <= s_.fallbacks.size() &&
           (settings.hostless_set == kAbsent || settings.hostless_set < s_.sets.size());
  }

  bool valid(const format::Origin& origin) const {
    return valid({origin.kind, origin.name_space, origin.name, origin.file});
  }

  bool valid(const format::Policy& policy) const {
    return is_token(policy.path_prefix) && is_token(policy.host);
  }

  bool valid(const format::Endpoint& endpoint) const { return is_token(endpoint.host); }

  bool valid(const format::Backend& backend) const {
    return valid({backend.name_space, backend.name, backend.port}) &&
           fits(backend.endpoints, s_.endpoints.size()) && exists(backend.protocol) &&
           exists(backend.source);
  }

  bool valid(const format::Route& route) const {
    const bool acts =
        route.status == 0 ? route.backend != kAbsent : route.status >= 400 && route.status <= 599;
    return (acts || s_.details) &&
           (route.backend == kAbsent || route.backend < s_.backends.size()) &&
           route.policy < s_.policies.size() && route.origin < s_.origins.size() &&
           exists(route.kind) && route.after <= Criterion::kWritten &&
           valid({route.pattern, route.methods, route.note, route.path, route.field});
  }

  bool valid(const format::Automaton& automaton) const {
    const auto in_set = [&](uint32_t route) { return route < automaton.route_count; };
    const uint32_t answers =
        automaton.route_count +
        (s_.details ? s_.details->candidates[&automaton - s_.automata.data()].size() : 0);
    return answers >= automaton.route_count && fits(automaton.table, s_.tables.size()) &&
           automaton.table.first % format::kSectionAlignment == 0 &&
           fits(automaton.fallbacks, s_.fallbacks.size()) &&
           std::ranges::all_of(slice(s_.fallbacks, automaton.fallbacks), in_set) &&
           is_valid_table(s_.tables.substr(automaton.table.first, automaton.table.count), answers);
  }

  bool valid(const format::Prefilter& prefilter) const {
    if (s_.prefilters.size() != s_.automata.size()) return false;
    if (prefilter.finder == kAbsent) return true;
    const format::Automaton& owner = s_.automata[&prefilter - s_.prefilters.data()];
    const auto is_member = [&](const format::Filtered& member) {
      return member.route < owner.route_count &&
             (member.automaton == kAbsent || member.automaton < s_.automata.size()) &&
             (member.next == kAbsent || member.next < prefilter.members.count);
    };
    return prefilter.finder < s_.automata.size() && fits(prefilter.members, s_.filtered.size()) &&
           prefilter.members.count == owner.fallbacks.count &&
           std::ranges::all_of(slice(s_.filtered, prefilter.members), is_member);
  }

  bool valid(const format::Dispatch& dispatch) const {
    return valid(dispatch.method) && dispatch.automaton < s_.automata.size();
  }

  bool valid(const format::Set& set) const {
    const auto answers_within = [&](const format::Dispatch& dispatch) {
      return s_.automata[dispatch.automaton].route_count <= set.routes.count;
    };
    return valid(set.host) && exists(set.kind) && fits(set.routes, s_.routes.size()) &&
           set.dispatches.count > 0 && fits(set.dispatches, s_.dispatches.size()) &&
           std::ranges::all_of(slice(s_.dispatches, set.dispatches), answers_within);
  }

  bool valid(const format::HostSlot& slot) const {
    return slot.set == kAbsent || slot.set < s_.sets.size();
  }

  bool valid(const format::Certificate& certificate) const {
    return valid(certificate.host) && is_file_name(certificate.name_space) &&
           is_file_name(certificate.secret) && certificate.origin < s_.origins.size();
  }

  bool valid(const format::Stream& stream) const {
    return valid(stream.host) && is_file_name(stream.secret) && exists(stream.mode) &&
           (stream.backend == kAbsent || stream.backend < s_.backends.size()) &&
           stream.origin < s_.origins.size() &&
           (stream.mode != StreamMode::kTerminate || s_.details ||
            is_file_name(s_.origins[stream.origin].name_space));
  }

  bool valid(const Sections::Code& code) const {
    const auto inside = [&](uint32_t entry) {
      return entry == kAbsent || entry < code.bytes.size();
    };
    return code.entries.size() == s_.automata.size() && std::ranges::all_of(code.entries, inside);
  }

  const Sections& s_;
  Result<> verdict_;
};

}  // namespace

Result<> verify(const Sections& sections) { return Verifier(sections).run(); }

}  // namespace minke
