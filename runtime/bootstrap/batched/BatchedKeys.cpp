#include "runtime/bootstrap/batched/BatchedKeys.h"

#include "runtime/bootstrap/batched/SparseSecret.h"
#include "runtime/core/Random.h"
#include "runtime/support/Parallel.h"

#include <fmt/format.h>

#include <bit>

namespace luthier {
namespace {

KeyLayout switchLayout(const SparseSecretParameters &secret) {
  const Gadget gadget = secret.switchGadget;
  return {fmt::format("to-sparse-{}-b{}x{}", secret.name(), gadget.baseBits, gadget.levels),
          secret.encryption(), TableKeySwitch::rowCount(gadget)};
}

KeyLayout conjugationLayout(const BatchedParameters &parameters) {
  const auto [baseBits, levels] = parameters.gadget;
  return {fmt::format("conjugation-k{}b{}x{}", parameters.accumulator.rank, baseBits, levels),
          parameters.encryption(), parameters.accumulator.rank * levels};
}

KeyLayout tapLayout(const BatchedParameters &parameters) {
  return {"shifts-" + parameters.name(), parameters.encryption(),
          BatchedKeys::tapOrder(parameters).size() * parameters.rgswRows()};
}

KeyRecipe switchRecipe(const SparseSecretParameters &parameters) {
  const KeyLayout layout = switchLayout(parameters);
  return {layout.description(), [=](const SecretKey &key, auto bytes, const Progress &progress) {
            const GlweSecret ring = GlweSecret::ring(key);
            encryptKey(layout, SparseSecret::derive(key, parameters).polynomial,
                       TableKeySwitch::messages(ring, parameters.switchGadget), bytes, progress);
          }};
}

KeyRecipe conjugationRecipe(const BatchedParameters &parameters) {
  const KeyLayout layout = conjugationLayout(parameters);
  return {layout.description(), [=](const SecretKey &key, auto bytes, const Progress &progress) {
            const GlweSecret secret = GlweSecret::ring(key, parameters.accumulator);
            const GlweSecret conjugate = secret.substitute(2 * parameters.accumulator.degree - 1);
            const auto message = [&](std::size_t row, std::span<std::uint64_t> body) {
              addGadgetMessage(conjugate, parameters.gadget, row, 1, body);
            };
            encryptKey(layout, secret, message, bytes, progress);
          }};
}

KeyRecipe tapRecipe(const BatchedParameters &parameters) {
  const KeyLayout layout = tapLayout(parameters);
  return {layout.description(), [=](const SecretKey &key, auto bytes, const Progress &progress) {
            const GlweSecret secret = GlweSecret::ring(key, parameters.accumulator);
            const SecretWords bits = BatchedKeys::tapBits(parameters, key);
            const auto message = [&](std::size_t row, std::span<std::uint64_t> body) {
              addGadgetMessage(secret, parameters.gadget, row % parameters.rgswRows(),
                               bits[row / parameters.rgswRows()], body);
            };
            encryptKey(layout, secret, message, bytes, progress);
          }};
}

/// The first tap of a direct filter is the identity less all the others.
void implyFirstTap(const BatchedParameters &parameters, const SlotFilter &filter, KeyRows &taps) {
  for (std::size_t row = 0; row < parameters.rgswRows(); ++row) {
    taps.set(row, identityRow(parameters.accumulator, parameters.gadget, row));
    for (std::size_t tap = 1; tap < filter.taps; ++tap)
      taps.subtract(row, tap * parameters.rgswRows() + row);
  }
}

} // namespace

std::vector<StoredTap> BatchedKeys::tapOrder(const BatchedParameters &parameters) {
  const std::vector<SlotFilter> filters = parameters.filters();
  std::vector<StoredTap> order;
  for (std::size_t gap = 0; gap < parameters.secret.gaps(); ++gap)
    for (std::size_t filter = 0; filter < filters.size(); ++filter)
      for (std::size_t i = storedTaps(filters[filter]); i > 0; --i)
        order.push_back({gap, filter, filters[filter].taps - i});
  return order;
}

SecretWords BatchedKeys::tapBits(const BatchedParameters &parameters, const SecretKey &key) {
  const SparseSecret sparse = SparseSecret::derive(key, parameters.secret);
  const std::vector<SlotFilter> filters = parameters.filters();
  const std::vector<StoredTap> order = tapOrder(parameters);
  SecretWords bits(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto [gap, filter, tap] = order[i];
    const std::uint64_t digit = sparse.gaps[gap] >> std::countr_zero(filters[filter].stride) &
                                ((1U << parameters.shiftPlan[filter]) - 1);
    bits[i] = isEqualInSecret(digit, tap);
  }
  return bits;
}

std::vector<KeyRecipe> BatchedKeys::recipes(const BatchedParameters &parameters) {
  std::vector<KeyRecipe> all = recipesBesideTaps(parameters);
  all.insert(all.begin(), tapRecipe(parameters));
  return all;
}

std::vector<KeyRecipe> BatchedKeys::recipesBesideTaps(const BatchedParameters &parameters) {
  return {conjugationRecipe(parameters), switchRecipe(parameters.secret)};
}

BatchedKeys::BatchedKeys(const BatchedParameters &parameters, const KeyStore &keys,
                         const TapRows &tapRows)
    : toSparse(switchLayout(parameters.secret), parameters.secret.switchGadget, keys),
      conjugation(parameters.accumulator, parameters.rgswRows()) {
  const std::size_t rgswRows = parameters.rgswRows();
  const KeyLayout maskRows = conjugationLayout(parameters);
  expandKey(maskRows, keys, [&](std::size_t row, const Glwe &key) { conjugation.set(row, key); });
  for (std::size_t row = maskRows.rows; row < rgswRows; ++row)
    conjugation.set(row, identityRow(parameters.accumulator, parameters.gadget, row));

  const std::vector<SlotFilter> filters = parameters.filters();
  for (std::size_t gap = 0; gap < parameters.secret.gaps(); ++gap)
    for (const SlotFilter &filter : filters)
      taps.emplace_back(parameters.accumulator, filter.taps * rgswRows);
  const std::vector<StoredTap> order = tapOrder(parameters);
  const auto take = [&](std::size_t row, const Glwe &key) {
    const auto [gap, filter, tap] = order[row / rgswRows];
    taps[gap * filters.size() + filter].set(tap * rgswRows + row % rgswRows, key);
  };
  if (tapRows)
    tapRows(take);
  else
    expandKey(tapLayout(parameters), keys, take);
  parallelFor(taps.size(), [&](std::size_t index) {
    if (const SlotFilter &filter = filters[index % filters.size()]; filter.isDirect())
      implyFirstTap(parameters, filter, taps[index]);
  });
}

} // namespace luthier
