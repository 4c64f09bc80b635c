// JSON values. Slow to compile: headers include json_fwd.h instead.
#pragma once

#include <nlohmann/json.hpp>

#include "runtime/base/json_fwd.h"
