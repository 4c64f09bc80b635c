#include "runtime/model/action.h"

#include <algorithm>

namespace minke {

Template Template::literal(std::string_view text) {
  Template made{.written = std::string(text)};
  made.add({.text = made.written});
  return made;
}

void Template::add(Piece piece) {
  if (piece.part == Part::kText && !pieces.empty() && pieces.back().part == Part::kText) {
    pieces.back().text += piece.text;
  } else if (piece.part != Part::kText || !piece.text.empty()) {
    pieces.push_back(std::move(piece));
  }
}

bool Template::uses(Part part) const { return std::ranges::count(pieces, part, &Piece::part) > 0; }

size_t Forward::main_share() const {
  if (first_is_primary) return 0;
  return std::ranges::max_element(shares, {}, &Share::weight) - shares.begin();
}

Forward forward_to(BackendId backend, Edits edits) {
  Forward forward{.edits = std::move(edits)};
  forward.shares.emplace_back().to = backend;
  return forward;
}

std::optional<BackendId> backend_of(const Action& action) {
  const auto* forward = std::get_if<Forward>(&action);
  if (forward == nullptr) return std::nullopt;
  const auto* backend = std::get_if<BackendId>(&forward->shares[forward->main_share()].to);
  return backend != nullptr ? std::optional(*backend) : std::nullopt;
}

std::pair<uint16_t, std::string_view> answer_of(const Action& action) {
  if (const auto* respond = std::get_if<Respond>(&action))
    return {respond->status, respond->reason};
  if (const auto* redirect = std::get_if<Redirect>(&action))
    return {redirect->status, redirect->reason};
  if (const auto* forward = std::get_if<Forward>(&action); forward && forward->shares.size() == 1) {
    if (const auto* respond = std::get_if<Respond>(&forward->shares[0].to))
      return {respond->status, respond->reason};
  }
  return {0, ""};
}

const PathEdit& path_edit_of(const Action& action) {
  static const PathEdit kKeep;
  if (const auto* forward = std::get_if<Forward>(&action)) return forward->edits.path;
  const auto* redirect = std::get_if<Redirect>(&action);
  return redirect != nullptr ? redirect->path : kKeep;
}

bool uses_groups(const Action& action) {
  constexpr auto kGroup = Template::Part::kGroup;
  const auto in_path = [](const PathEdit& edit) {
    const auto* build = std::get_if<BuildPath>(&edit);
    return build != nullptr &&
           (build->path.uses(kGroup) || (build->query && build->query->uses(kGroup)));
  };
  if (const auto* redirect = std::get_if<Redirect>(&action))
    return redirect->location.uses(kGroup) || in_path(redirect->path);
  const auto in_edits = [&](const Edits& edits) {
    return edits.host.uses(kGroup) || in_path(edits.path);
  };
  const auto* forward = std::get_if<Forward>(&action);
  return forward != nullptr && (in_edits(forward->edits) ||
                                std::ranges::any_of(forward->shares, in_edits, &Share::edits));
}

}  // namespace minke
