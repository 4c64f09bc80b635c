// The settings that differ between two inputs.
#pragma once

#include <optional>
#include <set>

#include "compiler/compare/side.h"
#include "compiler/prove/diff.h"

namespace minke::compare {

struct SettingChange {
  std::string_view cause;
  std::string host;  // Empty: any.
  std::string object;
  std::string setting;
  std::optional<std::string> before, after;

  auto operator<=>(const SettingChange&) const = default;
};

// It is sorted by cause, and so a change to access comes first.
using SettingChanges = std::set<SettingChange>;

// `diff` is that of the two tables, with a label for each of their routes' settings.
void compare_settings(const Side& before, const Side& after, const prove::Diff& diff,
                      SettingChanges& changes);

// What the inputs of these tables set for objects that neither holds.
void compare_beyond(const driver::Build& before, const driver::Build& after,
                    const routes::Selection& selection, SettingChanges& changes);

// An object that moves to another class may move to another table.
void compare_classes(std::span<const driver::Build> before, std::span<const driver::Build> after,
                     SettingChanges& changes);

}  // namespace minke::compare
