// Torus words stored by their top bits alone, at most 56 of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace luthier {

constexpr std::size_t packedBytes(std::size_t words, unsigned bits) {
  return (words * bits + 7) / 8;
}

/// Rounds each word to its top `bits`, and fills `packedBytes` of `bytes`.
void packTopBits(std::span<const std::uint64_t> words, unsigned bits, std::span<std::byte> bytes);

void unpackTopBits(std::span<const std::byte> bytes, unsigned bits, std::span<std::uint64_t> words);

} // namespace luthier
