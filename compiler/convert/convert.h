// Moves tables to Gateway API. It writes objects from what each table does, reads them back as any
// other input, and compares the two. No verdict comes from the writer's own opinion of its work.
#pragma once

#include "compiler/convert/files.h"

namespace minke::convert {

struct Options {
  std::string class_name;
  std::optional<ObjectName> parent;   // The Gateway that exists, if the routes are to join one.
  std::optional<ObjectName> gateway;  // Else the name of the new one, if the user gives it.
  std::optional<ObjectName> default_certificate;
  std::set<std::string> accepted;
  prove::Depth depth = prove::Depth::kFull;
  std::string folder;  // Where the files will be, for reports. Empty: they are one stream.
};

// It points into the tables that it was made from.
struct Conversion {
  std::vector<File> files;
  std::vector<ObjectVerdict> verdicts;  // By object.
  std::vector<std::string> notes;
  bool loses_built_in_paths = false;  // Such as the old controller's /healthz.
  std::vector<driver::Build> results;
  std::vector<compare::Compared> proofs;
};

// `tables` are those of one input, built with `how`. Those of Gateways stay as they are.
Result<Conversion> convert_tables(std::span<const driver::Build> tables,
                                  const driver::BuildOptions& how, const Options& options);

}  // namespace minke::convert
