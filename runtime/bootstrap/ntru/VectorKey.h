// A key part made of vector NTRU ciphertexts. They have no masks to seed, so each row is stored
// whole, at the modulus.
#pragma once

#include "runtime/bootstrap/ntru/NtruEncryptor.h"
#include "runtime/core/GadgetKey.h"

namespace luthier {

struct VectorKeyLayout {
  std::string name;
  NtruRingParameters ring;
  std::size_t vectors;

  std::size_t rows() const { return vectors * ring.gadget.levels; }
  KeyDescription description() const;
};

/// Writes one vector's message into zeroed words. Called from several threads.
using VectorMessage =
    std::function<void(std::size_t index, std::span<std::uint64_t> words, NtruEncryptor &)>;

/// On all threads.
void encryptVectors(const VectorKeyLayout &layout, const GlweSecret &f,
                    const VectorMessage &message, std::span<std::byte> bytes,
                    const Progress &progress);

/// One product may use any run of rows within a group.
KeyRows loadVectors(const VectorKeyLayout &layout, const KeyStore &keys, std::size_t groups);

} // namespace luthier
