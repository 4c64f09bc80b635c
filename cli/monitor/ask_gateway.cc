#include "cli/monitor/ask_gateway.h"

#include <algorithm>

#include "runtime/base/json.h"
#include "runtime/base/percent.h"
#include "runtime/fetch/fetch.h"

namespace minke::cli {
namespace {

constexpr size_t kMaxAnswerBytes = 128 << 20;
constexpr int kMaxAnswerDepth = 8;
constexpr size_t kMaxAnswerKeys = 100;
constexpr std::chrono::seconds kAnswerTimeout{30};

// Json keeps its keys in a list, and copies and prints by recursion. Plain nlohmann::json reads any
// text in linear time without recursion, so it looks first.
bool is_modest(const nlohmann::json& value, int depth = 0) {
  if (!value.is_structured()) return true;
  return depth < kMaxAnswerDepth && (value.is_array() || value.size() <= kMaxAnswerKeys) &&
         std::ranges::all_of(
             value, [&](const nlohmann::json& inner) { return is_modest(inner, depth + 1); });
}

bool is_modest_object(const std::string& text) {
  const auto value = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  return value.is_object() && is_modest(value);
}

}  // namespace

Result<Json> ask_gateway(const fetch::Url& admin, const Request& request) {
  fetch::Call call{.url = admin.beneath("/debug/explain"),
                   .timeout = kAnswerTimeout,
                   .max_answer_bytes = kMaxAnswerBytes};
  call.url.query = fmt::format("?url={}&method={}", percent_encode(request.url()),
                               percent_encode(request.method));
  const auto answer = fetch::perform(call);
  if (!answer) return fail("cannot ask the gateway at {}: {}", admin.shown(), answer.error());
  Json json = is_modest_object(answer->body) ? Json::parse(answer->body) : Json::object();
  if (answer->status == 200 && json.contains("candidates")) return json;
  if (const auto error = json.find("error"); error != json.end() && error->is_string()) {
    return fail("the gateway answered {}: {}", answer->status, error->get<std::string>());
  }
  return fail("{} answered {}, and with no explanation: is it the admin listener of a gateway?",
              admin.shown(), answer->status);
}

}  // namespace minke::cli
