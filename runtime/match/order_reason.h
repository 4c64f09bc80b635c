#pragma once

#include <string>

#include "runtime/artifact/table.h"

namespace minke {

// What puts route number `earlier` of the set before route number `later`.
Criterion deciding_criterion(const Set& set, uint32_t earlier, uint32_t later);

// That criterion in words: neither has a priority, and "api" sorts before "invoices".
std::string order_reason(const Table& table, const Route& a, const Route& b, Criterion criterion);

// "set shop.example.com", or "the hostless set".
std::string describe(const Set& set);

}  // namespace minke
