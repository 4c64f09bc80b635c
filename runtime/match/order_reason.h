#pragma once

#include <string>

#include "runtime/artifact/table.h"

namespace minke {

// Why `a` comes before `b`: neither has a priority, and "api" sorts before "invoices".
std::string order_reason(const Table& table, const Route& a, const Route& b, Criterion criterion);

// "set shop.example.com", or "the hostless set".
std::string describe(const Set& set);

}  // namespace minke
