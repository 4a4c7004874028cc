#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <cstddef>

namespace luthier {

/// Calls `body(begin, end)` on pieces of [0, count), on all threads. A piece is seldom shorter than
/// `grain`, so it can afford scratch space of its own.
template <class Body>
void parallelRanges(std::size_t count, std::size_t grain, const Body &body) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain),
                    [&](const auto &range) { body(range.begin(), range.end()); });
}

template <class Body>
void parallelFor(std::size_t count, const Body &body) {
  tbb::parallel_for(std::size_t{0}, count, body);
}

} // namespace luthier
