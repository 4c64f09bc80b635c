#include "compiler/prove/spellings.h"

#include <algorithm>
#include <array>

#include "compiler/automaton/state_table.h"
#include "compiler/prove/fates.h"
#include "compiler/prove/stems.h"
#include "runtime/base/text.h"
#include "runtime/model/request_path.h"

namespace minke::prove {
namespace {

using automaton::Dfa;
using automaton::StateId;

class EscapeDecoder {
 public:
  explicit EscapeDecoder(const Dfa& inner) : inner_(inner) { number({automaton::kStart}); }

  Dfa run() {
    Dfa dfa;
    for (StateId id = 0; id < states_.size(); ++id) {
      const State state{states_[id][0], states_[id][1], states_[id][2] != 0};
      dfa.add_state(inner_.answer(state.inner));
      for_each_edge(inner_, state.inner, [&](int first, int last, StateId /*to*/) {
        for (const int byte : {int{'%'}, int{'/'}, int{'F'}}) {
          if (byte < first || byte > last) continue;
          if (byte > first) dfa.add_edge(byte - 1, number(after(state, byte - 1)));
          dfa.add_edge(byte, number(after(state, byte)));
          first = byte + 1;
        }
        if (first <= last) dfa.add_edge(last, number(after(state, last)));
      });
    }
    return dfa;
  }

 private:
  struct State {
    StateId inner;
    uint32_t escape_read = 0;  // 1 after "%", 2 after "%2".
    bool after_slash = false;
  };

  // There are only two escapes, so the last byte tells which it is.
  State after(State state, int byte) const {
    if (state.escape_read == 2) return feed(state, byte == 'F' ? '/' : '%');
    if (state.escape_read == 0 && byte != '%') return feed(state, byte);
    ++state.escape_read;
    return state;
  }

  State feed(State state, int byte) const {
    const bool merges = byte == '/' && state.after_slash;
    return {merges ? state.inner : inner_.next(state.inner, byte), 0, byte == '/'};
  }

  StateId number(State state) {
    if (inner_.is_settled(state.inner)) state = {state.inner};
    return states_.intern(std::array{state.inner, state.escape_read, uint32_t{state.after_slash}});
  }

  const Dfa& inner_;
  automaton::StateTable states_;
};

// Each try is a pass over a host's routes.
constexpr size_t kMaxTries = 400;

// Requests for the routes of `explainer`, which reads paths as minke does.
std::vector<Request> plain_requests(const Explainer& explainer,
                                    const std::vector<std::string>& hosts) {
  std::vector<Request> requests;
  for (const std::string& host : hosts) {
    const Reception secure = explainer.receive(request_to(host, /*https=*/true, 0));
    const Reception plain = explainer.receive(request_to(host, /*https=*/false, 0));
    for (const Set* set : (secure.choice.sets.empty() ? plain : secure).choice.sets) {
      for (const Route& route : set->routes) {
        if (requests.size() >= kMaxTries) return requests;
        const std::string_view stem = stem_of(route.pattern);
        const std::string path = stem.starts_with('/') ? encode_path(stem) : "/";
        for (const std::string& target : {path, path.ends_with('/') ? path + "x" : path + "/"}) {
          for (const bool https : {false, true}) requests.push_back({"GET", https, host, target});
        }
      }
    }
  }
  return requests;
}

}  // namespace

Dfa decoding_escapes(const Dfa& decoding) { return EscapeDecoder(decoding).run(); }

std::vector<Request> respellings(const Request& request, bool needless_escape) {
  std::vector<Request> requests(3, request);
  requests[0].add_parameter("unnamed", "1");
  requests[1].add_parameter("unnamed", "/");
  if (request.port == 0) requests[2].authority += fmt::format(":{}", request.connects_to());
  std::string path = request.target.substr(0, request.target.find('?'));
  const auto letter = std::find_if(path.rbegin(), path.rend(), is_lower);
  if (needless_escape && letter != path.rend()) {
    path.replace(path.rend() - letter - 1, 1, fmt::format("%{:02X}", *letter));
    requests.push_back(request.with_path(path));
  }
  return requests;
}

std::vector<Request> dotted_requests(const Explainer& one, const Explainer& other,
                                     const std::vector<std::string>& hosts) {
  const std::vector<Request> tries =
      plain_requests(one.table().semantics->decodes_every_escape ? other : one, hosts);
  const auto found = std::ranges::find_if(tries, [&](const Request& request) {
    const Outcome outcome = one.decide(request);
    return outcome.upstream && same_fate(outcome, other.decide(request));
  });
  const Request plain = found != tries.end() ? *found : Request{.authority = hosts.front()};
  const std::string& path = plain.target;
  std::vector<Request> requests(found != tries.end() ? 3 : 2, plain);
  requests[0].target = "/.." + path;                                   // The other refuses it.
  requests[1].target = path + (path.ends_with('/') ? "..;" : "/..;");  // minke refuses it.
  if (found != tries.end())
    requests[2].target = "/x/.." + path;  // The other forwards it as it came.
  // Some controllers forward these as they came, and some in a normal form.
  if (found != tries.end()) {
    for (const std::string& target : {"/" + path, path + "?a;b"})
      requests.emplace_back(plain).target = target;
  }
  return requests;
}

}  // namespace minke::prove
