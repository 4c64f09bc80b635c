// Input: a script for a client and the backends of a gateway. The backends see exactly the requests
// that the gateway routed: forwarding/judge.cc has the details.
//
// A script is steps with "~" before each. A step is a letter and its text:
//
//   C, B   The client, or the newest backend connection, sends the text.
//   c, b   It sends an HTTP/2 frame: a hexadecimal digit each for type, flags and stream, then the
//          payload.
//   P      The client sends HTTP/2's preface and settings.
//   E, F   The client, or the backend, ends its output.
//   D      The gateway starts to drain.
//   R      It takes its table anew.
//   .      It runs until all is quiet.
#include "compiler/link/link.h"
#include "fuzz/forwarding/judge.h"
#include "fuzz/harness/target.h"
#include "runtime/proxy/proxy.h"

namespace minke::fuzz {
namespace {

Table make_routes() {
  const auto backend = [](uint16_t port, Protocol protocol) {
    return Backend{"default", "web", "80", protocol, AddressSource::kFlag, {{"127.0.0.1", port}}};
  };
  Forward stripping = forward_to(2, {Template::literal("inner"), ReplacePrefix{true, "/base"}});
  stripping.retries = 2;
  return {.sets = {{HostKind::kExact,
                    "a",
                    {{.pattern = {MatchKind::kPrefix, "/deny"}, .action = 3},
                     {.pattern = {MatchKind::kPrefix, "/h2"}, .action = 1},
                     {.pattern = {MatchKind::kStringPrefix, "/strip"}, .action = 2}}},
                   {HostKind::kAny, "", {{.action = 0}}}},
          .actions = {forward_to(0), forward_to(1), stripping, Respond{403}},
          .origins = {{"Ingress", "default", "web"}},
          .backends = {backend(1, Protocol::kHttp1), backend(2, Protocol::kH2c),
                       backend(3, Protocol::kHttp1)}};
}

// What every input shares. The limits are low, so that short inputs pass them.
struct Setting {
  Table routes = make_routes();
  Explainer explainer{routes};
  std::shared_ptr<const proxy::LoadedTable> table =
      proxy::LoadedTable::create(
          Artifact::from_bytes(link::link_artifact(routes, {})->bytes).value(), MatcherKind::kTable,
          "")
          .value();
  proxy::Settings settings{
      .limits = {.max_head_bytes = 512, .max_headers = 12, .max_streams = 4, .reset_burst = 4}};
};

class Scene {
 public:
  explicit Scene(const Setting& setting)
      : setting_(setting),
        judge_(setting.explainer),
        proxy_({*loop_, setting.settings, shared_, judge_}) {
    proxy_.use(setting.table, nullptr);
    proxy_.accept(client_.open(), *net::Address::parse("192.0.2.100", 1024), {});
  }

  ~Scene() {
    loop_->destroy_residents();
    dialled().clear();
  }

  void play(char letter, std::string_view text) {
    Wire* backend = dialled().empty() ? nullptr : &dialled().back();
    if (letter == 'C' || letter == 'c')
      client_.send(letter == 'C' ? std::string(text) : frame(text));
    if (letter == 'P') client_.send(std::string(kHttp2Preface) + http2_frame(kSettings, 0, 0, ""));
    if (letter == 'E') client_.end_output();
    if (letter == 'D' && !loop_->draining()) loop_->drain();
    if (letter == 'R') proxy_.use(setting_.table, nullptr);
    if (letter == '.') settle();
    if (backend == nullptr) return;
    if (letter == 'B' || letter == 'b')
      backend->send(letter == 'B' ? std::string(text) : frame(text));
    if (letter == 'F') backend->end_output();
    scripted_ |= letter == 'B' || letter == 'b';
  }

  void finish() {
    settle();
    client_.end_output();
    leaving_ = true;
    settle();
    client_.socket.reset();
    settle();
    judge_.check(client_, scripted_);
  }

 private:
  static std::string frame(std::string_view text) {
    if (text.size() < 3) return "";
    return http2_frame(hex_value(text[0]) & 15, hex_value(text[1]) & 15, hex_value(text[2]) & 15,
                       text.substr(3));
  }

  // A deferred step takes a turn in which no byte moves.
  void settle() {
    for (int quiet = 0; quiet < 3;) {
      const size_t connections = dialled().size();
      loop_->turn(/*may_wait=*/false);
      bool moved = client_.receive() || dialled().size() > connections;
      for (BackendWire& backend : dialled()) {
        if (backend.receive()) {
          moved = true;
          backend.answer();
        }
        if (leaving_) backend.end_output();
      }
      quiet = moved ? 0 : quiet + 1;
    }
  }

  const Setting& setting_;
  proxy::SharedState shared_;
  std::unique_ptr<net::Loop> loop_ = net::Loop::create(net::Io::kEpoll).value();
  Judge judge_;
  proxy::Proxy proxy_;
  Wire client_;
  bool scripted_ = false;
  bool leaving_ = false;
};

}  // namespace

void check_input(std::string_view input) {
  static const Setting kSetting;
  Scene scene(kSetting);
  for (const std::string_view step : split(input, '~')) {
    if (!step.empty()) scene.play(step.front(), step.substr(1));
  }
  scene.finish();
}

}  // namespace minke::fuzz
