#include "runtime/http/message.h"

#include <algorithm>
#include <array>

#include "runtime/base/text.h"

namespace minke::http {
namespace {

struct KnownName {
  std::string_view name;
  Known known = Known::kOther;
};

constexpr KnownName kKnownNames[] = {
    {"authorization", Known::kAuthorization},
    {"connection", Known::kConnection},
    {"content-length", Known::kContentLength},
    {"content-type", Known::kContentType},
    {"cookie", Known::kCookie},
    {"date", Known::kDate},
    {"expect", Known::kExpect},
    {"forwarded", Known::kForwarded},
    {"host", Known::kHost},
    {"keep-alive", Known::kHopByHop},
    {"proxy-authenticate", Known::kHopByHop},
    {"proxy-authorization", Known::kHopByHop},
    {"proxy-connection", Known::kHopByHop},
    {"server", Known::kServer},
    {"te", Known::kTe},
    {"trailer", Known::kTrailer},
    {"transfer-encoding", Known::kTransferEncoding},
    {"upgrade", Known::kUpgrade},
    {"via", Known::kVia},
    {"x-forwarded-for", Known::kXForwardedFor},
    {"x-forwarded-host", Known::kXForwardedHost},
    {"x-forwarded-proto", Known::kXForwardedProto},
};

// A perfect hash of the names above, in any letter case. They have at least two bytes.
constexpr size_t kNameSlots = 128;
constexpr size_t slot_of(std::string_view name) {
  const auto letter = [&](size_t i) { return static_cast<size_t>(name[i] & 0x1f); };
  return (name.size() + letter(0) + letter(name.size() - 2) * 7) % kNameSlots;
}

constexpr auto kNamesBySlot = [] {
  std::array<KnownName, kNameSlots> slots;
  slots.fill({"", Known::kOther});
  for (const KnownName& entry : kKnownNames) slots[slot_of(entry.name)] = entry;
  return slots;
}();
static_assert(std::ranges::all_of(kKnownNames, [](const KnownName& entry) {
  return kNamesBySlot[slot_of(entry.name)].name == entry.name;
}));

// Of a token's bytes, only a capital differs from a known name's byte in just this bit.
bool spells(std::string_view token, std::string_view known) {
  constexpr auto lower = [](char c) { return static_cast<char>(c | 0x20); };
  return std::ranges::equal(token, known, {}, lower);
}

}  // namespace

Known classify(std::string_view name) {
  if (name.size() < 2) return Known::kOther;
  const KnownName& candidate = kNamesBySlot[slot_of(name)];
  return spells(name, candidate.name) ? candidate.known : Known::kOther;
}

const HeaderField* find(FieldSpan fields, Known known) {
  const auto found = std::ranges::find(fields, known, &HeaderField::known);
  return found == fields.end() ? nullptr : &*found;
}

const HeaderField* find(FieldSpan fields, std::string_view name) {
  const auto found = std::ranges::find_if(
      fields, [&](const HeaderField& field) { return equals_ignoring_case(field.name, name); });
  return found == fields.end() ? nullptr : &*found;
}

// Only for the statuses that the gateway makes itself, and the commonest of a backend that speaks
// HTTP/2. The phrase is optional.
std::string_view reason_phrase(int status) {
  constexpr std::pair<int, std::string_view> kPhrases[] = {
      {200, "OK"},
      {100, "Continue"},
      {204, "No Content"},
      {301, "Moved Permanently"},
      {302, "Found"},
      {303, "See Other"},
      {307, "Temporary Redirect"},
      {308, "Permanent Redirect"},
      {400, "Bad Request"},
      {403, "Forbidden"},
      {404, "Not Found"},
      {405, "Method Not Allowed"},
      {408, "Request Timeout"},
      {417, "Expectation Failed"},
      {421, "Misdirected Request"},
      {426, "Upgrade Required"},
      {431, "Request Header Fields Too Large"},
      {500, "Internal Server Error"},
      {501, "Not Implemented"},
      {502, "Bad Gateway"},
      {503, "Service Unavailable"},
      {504, "Gateway Timeout"},
      {505, "HTTP Version Not Supported"},
      {508, "Loop Detected"},
  };
  for (const auto& [known, phrase] : kPhrases) {
    if (known == status) return phrase;
  }
  return "";
}

}  // namespace minke::http
