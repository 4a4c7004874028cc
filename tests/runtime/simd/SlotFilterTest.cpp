#include "runtime/simd/SlotFilter.h"
#include "runtime/simd/Transform.h"
#include "tests/runtime/Support.h"

#include <complex>

namespace luthier::test {
namespace {

LUTHIER_ON_EACH_TARGET(SlotFilterTest);

TEST_P(SlotFilterTest, MatchesItsDefinition) {
  std::mt19937_64 random(4);
  const std::size_t tileSize = Transform::forDegree(Transform::minDegree).tileSize();
  const std::size_t lanes = tileSize / 2;
  for (const SlotFilter filter : std::initializer_list<SlotFilter>{{2048, 128, 1, 3, 3},
                                                                   {2048, 103, 1, 2, 2},
                                                                   {512, 129, 1, 4, 2},
                                                                   {2048, 300, 1, 2, 2},
                                                                   {256, 16, 1, 3, 3},
                                                                   {1024, 9, 16, 2, 2},
                                                                   {64, 50, 1, 3, 3},
                                                                   {300, 8, 16, 3, 3},
                                                                   {100, 4, 4, 6, 3},
                                                                   {100, 2, 64, 2, 2}}) {
    SCOPED_TRACE(testing::Message() << filter.taps << " taps on " << filter.slots << " slots");
    const std::size_t halo = filter.overlap(), cells = (halo + filter.slots) * filter.inputs;
    const std::size_t entries = filter.taps * filter.inputs * filter.outputs;
    const Polynomial before = randomTorus(cells * tileSize, random);
    Buffer<double> slots(before.size()), taps(entries * tileSize);
    Buffer<double> scratch(filter.scratchSize() * tileSize);
    std::ranges::copy(before, slots.begin());
    std::ranges::copy(randomTorus(taps.size(), random), taps.begin());
    filterTile(filter, MutableSpectra{slots.data(), tileSize, 0}.from(halo * filter.inputs),
               {taps.data(), tileSize, 0}, 0, scratch.data());

    for (std::size_t slot = halo; slot < halo + filter.slots; ++slot) {
      const auto at = [&](const auto &tiles, std::size_t index) {
        const std::size_t first = index * tileSize + slot % lanes;
        return std::complex(tiles[first], tiles[first + lanes]);
      };
      for (std::size_t output = 0; output < filter.outputs; ++output) {
        std::complex<double> sum;
        for (std::size_t tap = 0; tap < filter.taps; ++tap)
          for (std::size_t input = 0; input < filter.inputs; ++input)
            sum += at(before, (slot - tap * filter.stride) * filter.inputs + input) *
                   at(taps, (tap * filter.inputs + input) * filter.outputs + output);
        const std::size_t cell = slot * filter.inputs + output * filter.inputs / filter.outputs;
        ASSERT_LT(std::abs(at(slots, cell) - sum), 1e-12) << "slot " << slot - halo;
      }
    }
  }
}

} // namespace
} // namespace luthier::test
