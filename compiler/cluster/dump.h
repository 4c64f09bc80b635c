#pragma once

#include <string>

#include "compiler/cluster/snapshot.h"

namespace minke::cluster {

enum class DumpFormat { kYaml, kJson };

// One List, with no private key in it. The same objects give the same text.
Result<std::string> dump_text(const Snapshot& snapshot, DumpFormat format);

}  // namespace minke::cluster
