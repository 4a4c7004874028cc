#pragma once

#include <cstddef>
#include <functional>

namespace luthier {

/// Told the share of a job that is done, from 0 to 1. It is never called from two threads at once,
/// and may throw to abandon the job.
using Progress = std::function<void(double)>;

inline void ignoreProgress(double) {}

inline double share(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// Reports a part of a job, which starts at `start` and makes up `extent` of it.
inline Progress partOf(const Progress &whole, double start, double extent) {
  return [whole, start, extent](double done) { whole(start + extent * done); };
}

} // namespace luthier
