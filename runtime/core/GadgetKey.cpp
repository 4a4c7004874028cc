#include "runtime/core/GadgetKey.h"

#include "runtime/simd/Torus.h"

namespace luthier {
namespace {

/// Room for the spectra of public polynomials, which a thread keeps from one product to the next.
class Scratch {
public:
  MutableSpectra spectra(const Transform &transform, std::size_t count) {
    if (storage.size() < count * transform.degree())
      storage = Buffer<double>(count * transform.degree());
    return {storage.data(), transform.tileSize(), count * transform.tileSize()};
  }

private:
  Buffer<double> storage;
};
thread_local Scratch digitScratch, productScratch;

/// `decompose(i, digits)` gives the digits of polynomial i.
template <class Decompose>
void addGadgetProduct(std::size_t polynomials, const GadgetKey &key, Glwe &sum,
                      const Decompose &decompose) {
  const std::size_t count = polynomials * key.gadget.levels;
  const MutableSpectra digits = digitScratch.spectra(key.rows.transform(), count);
  for (std::size_t i = 0; i < polynomials; ++i)
    decompose(i, digits.from(i * key.gadget.levels));
  key.rows.addProduct(digits, count, key.first, sum);
}

auto digitsOf(const Glwe &input, const GadgetKey &key) {
  return [&](std::size_t i, MutableSpectra digits) {
    key.rows.transform().decompose(input.polynomial(i).data(), key.gadget, digits);
  };
}

} // namespace

void addGadgetMessage(const GlweSecret &source, Gadget gadget, std::size_t row,
                      std::uint64_t factor, std::span<std::uint64_t> body) {
  const std::uint64_t weight =
      factor * static_cast<std::uint64_t>(0x1p64 * gadget.weight(row % gadget.levels));
  const std::size_t polynomial = row / gadget.levels;
  if (polynomial == source.shape().rank) {
    body[0] += weight;
    return;
  }
  const std::span<const std::uint64_t> secret = source.polynomial(polynomial);
  for (std::size_t i = 0; i < body.size(); ++i)
    body[i] -= weight * secret[i];
}

Glwe identityRow(GlweShape shape, Gadget gadget, std::size_t row) {
  Glwe identity(shape);
  identity.polynomial(row / gadget.levels)[0] = gadget.weight(row % gadget.levels);
  return identity;
}

KeyRows::KeyRows(GlweShape shape, std::size_t groupRows, std::size_t groups)
    : dimensions(shape), ring(&Transform::forDegree(shape.degree)),
      spectra(ring->allocate(groupRows * shape.polynomials(), groups)) {}

KeyRows::KeyRows(const KeyLayout &layout, const KeyStore &keys, std::size_t groups)
    : KeyRows(layout.encryption.shape, layout.rows / groups, groups) {
  expandKey(layout, keys,
            [this](std::size_t row, const Glwe &ciphertext) { set(row, ciphertext); });
}

void KeyRows::set(std::size_t row, const Glwe &ciphertext) {
  for (std::size_t i = 0; i < dimensions.polynomials(); ++i)
    ring->forwardTorus(ciphertext.polynomial(i).data(),
                       spectra.from(row * dimensions.polynomials() + i));
}

void KeyRows::subtract(std::size_t row, std::size_t other) {
  const MutableSpectra target = spectra.from(row * dimensions.polynomials());
  const ConstSpectra term = from(other);
  for (std::size_t tile = 0; tile < ring->tiles(); ++tile)
    for (std::size_t i = 0; i < dimensions.polynomials() * target.tileSize; ++i)
      target.data[tile * target.tileStride + i] -= term.data[tile * term.tileStride + i];
}

void KeyRows::addProduct(ConstSpectra digits, std::size_t count, std::size_t first,
                         Glwe &sum) const {
  const MutableSpectra product = productScratch.spectra(*ring, dimensions.polynomials());
  ring->multiply({count, dimensions.polynomials()}, digits, from(first), product);
  for (std::size_t i = 0; i < dimensions.polynomials(); ++i)
    ring->inverseAdd(product.from(i), sum.polynomial(i).data());
}

void addExternalProduct(const Glwe &input, const GadgetKey &rgsw, Glwe &sum) {
  addGadgetProduct(input.shape().polynomials(), rgsw, sum, digitsOf(input, rgsw));
}

void rotateIfSet(Glwe &accumulator, std::size_t exponent, const GadgetKey &bit) {
  addGadgetProduct(accumulator.shape().polynomials(), bit, accumulator,
                   [&](std::size_t i, MutableSpectra digits) {
                     bit.rows.transform().decomposeDifference(accumulator.polynomial(i).data(),
                                                              exponent, bit.gadget, digits);
                   });
}

void addKeySwitched(const Glwe &input, const GadgetKey &key, Glwe &sum) {
  addGadgetProduct(input.shape().rank, key, sum, digitsOf(input, key));
  addRotated(sum.body(), input.body(), 0, 1);
}

} // namespace luthier
