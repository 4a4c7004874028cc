#pragma once

#include <functional>

namespace luthier {

/// Told the share of a job that is done, from 0 to 1. It is never called from two threads at once,
/// and may throw to abandon the job.
using Progress = std::function<void(double)>;

inline void ignoreProgress(double) {}

/// Reports a part of a job, which starts at `start` and makes up `share` of it.
inline Progress partOf(const Progress &whole, double start, double share) {
  return [whole, start, share](double done) { whole(start + share * done); };
}

} // namespace luthier
