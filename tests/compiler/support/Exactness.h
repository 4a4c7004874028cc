#pragma once

#include "tests/compiler/support/ClearMachine.h"

#include <gtest/gtest.h>

namespace luthier::test {

/// Every combination of a program's arguments if they have at most 17 bits. Otherwise, random rows
/// in which extreme values are common.
Columns rowsFor(const Program &program);

/// Whether the program's native code agrees with the clear interpreter on those rows.
testing::AssertionResult isExact(const Program &program, const Scheme &scheme);

/// For each row.
std::size_t rotationsOf(const Plan &plan);

/// A suite that runs under every model, and one registered scheme of each kind that the compiler
/// can tell apart: by its digits, its tables, and its noise budget to within a factor of four.
class UnderEachScheme : public testing::TestWithParam<const Scheme *> {
public:
  static std::vector<const Scheme *> schemes();
  static std::string nameOf(const testing::TestParamInfo<const Scheme *> &info);

protected:
  static const Scheme &scheme() { return *GetParam(); }
};

} // namespace luthier::test
