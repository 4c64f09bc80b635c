#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compiler/diag/finding.h"
#include "compiler/objects/custom_object.h"
#include "compiler/objects/files/find_files.h"
#include "compiler/objects/objects.h"
#include "compiler/objects/store.h"
#include "compiler/objects/unread.h"
#include "runtime/base/result.h"

namespace minke::manifest {

// A file in a folder that was passed over, because a tool has yet to make manifests of it.
struct Unrendered {
  enum class Tool { kHelm, kKustomize };  // A template, or a patch.

  Tool tool = Tool::kHelm;
  std::shared_ptr<const Source> source;
  Span span;
  std::string folder;  // For `helm template` or `kustomize build`. Empty if there is no chart.
};

// A Secret or a Service that something in the input will make.
struct Promise {
  std::string kind;
  std::string name_space;  // Empty if its maker names none.
  std::string name;        // Empty if it may be any, as from a chart that was not read.
};

// All that was read, in the order of reading. An object that is defined twice is here twice.
struct Manifests {
  Store store;
  std::vector<Promise> promises;
  std::vector<Unrendered> unrendered;
  std::vector<Unread> unread;
  std::vector<CustomObject> custom;
  std::vector<Finding> findings;  // Groups syntax and schema.
  size_t object_count = 0;        // Kubernetes objects of any kind, ours or not.
  bool from_cluster = false;      // Whole, even if it holds no Service.
  bool secrets_listed = false;    // A Secret that it lacks does not exist, even if it holds none.
  bool is_rendered = false;       // One cluster's objects, as its tools will apply them.
};

void append(Manifests& to, Manifests&& more);
void append(Manifests& to, const Manifests& more);

// Whether it holds more than backends, certificates and classes.
bool has_routing_objects(const Manifests& manifests);

// For a link that leads out of the repository.
Unread unread_link(const std::string& path);

struct ReadOptions {
  std::string default_namespace = "default";
  std::vector<std::string> excludes;  // Globs of files and folders to pass over.
  bool from_cluster = false;          // The text is an API server's own answer.
  // If set, each file is read as the text that this makes of it.
  std::function<std::string(std::string_view)> substitute;
};

// An input is a file, a folder or "-". Only one that cannot be read fails: what is wrong inside a
// file is a finding.
Result<Manifests> read_inputs(std::span<const std::string> inputs, const ReadOptions& options);

Result<Manifests> read_files(std::span<const InputFile> files, const ReadOptions& options);

// One file of those. Unless it is `named`, nobody has said that it holds manifests.
Manifests read_loaded(std::shared_ptr<const Source> source, bool named, const ReadOptions& options);

// A file, or standard input for "-", as UTF-8 without a byte order mark.
Result<std::shared_ptr<const Source>> load_source(const std::string& path);

// Safe to call from several threads. It starts threads of its own only for a large text.
Manifests read_source(const std::shared_ptr<const Source>& source, const ReadOptions& options);

}  // namespace minke::manifest
