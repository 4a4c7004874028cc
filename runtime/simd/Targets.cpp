#include "runtime/simd/Targets.h"

#include "runtime/support/Error.h"

#include <fmt/format.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/simd/Targets.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

namespace luthier::HWY_NAMESPACE {

int64_t runningTarget() { return HWY_TARGET; }

} // namespace luthier::HWY_NAMESPACE

#if HWY_ONCE
namespace luthier {
namespace {

/// Asked only once, since asking makes Highway choose the best target again.
const std::vector<int64_t> &nativeTargets() {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

} // namespace

HWY_EXPORT(runningTarget);

std::vector<std::string> supportedSimdTargets() {
  std::vector<std::string> names;
  for (const int64_t target : nativeTargets())
    names.emplace_back(hwy::TargetName(target));
  return names;
}

std::string activeSimdTarget() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(runningTarget)()); }

void useSimdTarget(const std::string &name) {
  for (const int64_t target : nativeTargets())
    if (name == hwy::TargetName(target)) {
      hwy::GetChosenTarget().Update(target);
      return;
    }
  throw Error("this processor cannot run the SIMD target '{}'; it can run {}", name,
              fmt::join(supportedSimdTargets(), ", "));
}

} // namespace luthier
#endif
