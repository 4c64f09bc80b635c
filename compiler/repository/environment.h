// One cluster's worth of objects.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/objects/manifests.h"

namespace minke::repository {

class Deployment;
struct Part;

struct ReadMode {
  manifest::ReadOptions options;
  bool stand_ins = true;  // For variables with no value. Never for what will be served.
  bool failures_as_findings = false;
  bool keeps_text = false;  // Of an input that needs no rendering, for Environment::text().
};

class Environment {
 public:
  // For an input that needs no rendering. It can be read once.
  explicit Environment(manifest::Manifests plain = {}, std::string text = {});
  Environment(std::string name, std::shared_ptr<const Deployment> deployment,
              std::vector<const Part*> parts);

  // Empty for an input that needs no rendering.
  const std::string& name() const { return name_; }

  // It is the same in the other revision, so it was not rendered, and has no objects to read.
  bool is_untouched() const;

  // What failed in `other` alone is left out here too, or it would seem to be added or removed.
  manifest::Manifests read(const ReadMode& mode, const Environment* other = nullptr);

  // Files that lose their last Application still read as routes, though no cluster gets them. This
  // names each deployer here whose files `other` takes with none. `others_objects` is what it read.
  std::vector<manifest::Unread> deployers_lacking_in(
      const Environment& other, const manifest::Manifests& others_objects) const;

  // For findings on what was read. Moves each to the patch or values that hold its value, and drops
  // those that are only about a stand-in.
  void locate(std::vector<Finding>& findings) const;

  // The objects as the tools printed them, and plain files as they are.
  std::string text(const ReadMode& mode) const;

 private:
  struct Rendered;

  void read_output(const Part& part, const ReadMode& mode, manifest::Manifests& into);

  std::string name_;
  manifest::Manifests plain_;
  std::string plain_text_;
  std::shared_ptr<const Deployment> deployment_;
  std::vector<const Part*> parts_;
  std::multimap<std::string, std::shared_ptr<const Rendered>> rendered_;  // By the object's id.
};

// A file's objects, each after a line of ---.
std::string documents_text(std::string_view text);

}  // namespace minke::repository
