#pragma once

#include <string>
#include <vector>

#include "runtime/model/pattern.h"

namespace minke::bench {

struct Workload {
  struct Request {
    size_t set;
    std::string path;
  };

  std::string name;
  std::vector<std::vector<Pattern>> sets;
  std::vector<Request> requests;  // In random order. One in ten is a near miss.
};

std::vector<Workload> lookup_workloads();

}  // namespace minke::bench
