#include "runtime/bootstrap/Registry.h"
#include "tests/runtime/bootstrap/Conformance.h"

#include <set>
#include <thread>

namespace luthier::test {
namespace {

TEST(Schemes, OneOfEachStrategyWorksAtOnceOnThreadsOfItsOwn) {
  std::set<std::string> strategies;
  std::vector<std::jthread> threads;
  for (const Scheme *scheme : allSchemes())
    if (strategies.insert(scheme->strategy()).second)
      threads.emplace_back([scheme, seed = 40 + threads.size()] {
        SCOPED_TRACE(scheme->name());
        Conformance(dynamic_cast<const Backend &>(*scheme), seed).checkStage(4, 1e3);
      });
  EXPECT_GE(threads.size(), 4U);
}

} // namespace
} // namespace luthier::test
