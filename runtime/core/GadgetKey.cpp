#include "runtime/core/GadgetKey.h"

#include "runtime/simd/Torus.h"

#include <cmath>

namespace luthier {
namespace {

/// A row's weight is 2^-weightBits of the torus.
unsigned weightBits(Gadget gadget, std::size_t row) {
  return gadget.baseBits * static_cast<unsigned>(row % gadget.levels + 1);
}

void addGadgetProduct(const Glwe &input, std::size_t polynomials, const GadgetKey &key, Glwe &sum) {
  const Transform &transform = key.rows.transform();
  const std::size_t count = polynomials * key.gadget.levels;
  Spectra digits = transform.allocate(count);
  for (std::size_t i = 0; i < polynomials; ++i)
    transform.decompose(input.polynomial(i).data(), key.gadget, digits.from(i * key.gadget.levels));
  key.rows.addProduct(digits.from(0), count, key.first, sum);
}

} // namespace

void addGadgetMessage(const GlweSecret &source, Gadget gadget, std::size_t row,
                      std::uint64_t factor, std::span<std::uint64_t> body) {
  const std::uint64_t weight = factor << (64 - weightBits(gadget, row));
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
  identity.polynomial(row / gadget.levels)[0] = std::exp2(-1.0 * weightBits(gadget, row));
  return identity;
}

KeyRows::KeyRows(GlweShape shape, std::size_t rows)
    : dimensions(shape), ring(&Transform::forDegree(shape.degree)),
      spectra(ring->allocate(rows * shape.polynomials())) {}

KeyRows::KeyRows(const KeyLayout &layout, const KeyStore &keys)
    : KeyRows(layout.encryption.shape, layout.rows) {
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
  Spectra product = ring->allocate(dimensions.polynomials());
  ring->multiply({count, dimensions.polynomials()}, digits, from(first), product.from(0));
  for (std::size_t i = 0; i < dimensions.polynomials(); ++i)
    ring->inverseAdd(product.from(i), sum.polynomial(i).data());
}

void addExternalProduct(const Glwe &input, const GadgetKey &rgsw, Glwe &sum) {
  addGadgetProduct(input, input.shape().polynomials(), rgsw, sum);
}

void addKeySwitched(const Glwe &input, const GadgetKey &key, Glwe &sum) {
  addGadgetProduct(input, input.shape().rank, key, sum);
  addRotated(sum.body(), input.body(), 0, 1);
}

} // namespace luthier
