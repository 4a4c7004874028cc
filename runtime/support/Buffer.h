#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace luthier {

/// Zeroed memory, aligned for any vector. Large blocks ask for huge pages.
struct PublicMemory {
  static void *allocate(std::size_t bytes);
  static void release(void *data, std::size_t bytes);
};

/// Zeroed, aligned memory that is guarded, kept out of swap and core dumps, and wiped on release.
struct SecretMemory {
  static void *allocate(std::size_t bytes);
  static void release(void *data, std::size_t bytes);
};

/// An owned array of fixed size.
template <class T, class Memory = PublicMemory>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  Buffer() = default;
  explicit Buffer(std::size_t size)
      : elements(static_cast<T *>(Memory::allocate(size * sizeof(T))), Release{size}) {}

  std::size_t size() const { return elements ? elements.get_deleter().size : 0; }
  T *data() { return elements.get(); }
  const T *data() const { return elements.get(); }
  T *begin() { return data(); }
  T *end() { return data() + size(); }
  const T *begin() const { return data(); }
  const T *end() const { return data() + size(); }
  T &operator[](std::size_t index) { return data()[index]; }
  const T &operator[](std::size_t index) const { return data()[index]; }

private:
  struct Release {
    std::size_t size;
    void operator()(T *data) const { Memory::release(data, size * sizeof(T)); }
  };
  std::unique_ptr<T, Release> elements{nullptr, Release{0}};
};

template <class T>
using SecretBuffer = Buffer<T, SecretMemory>;

/// Prepares libsodium. Safe to call often and from any thread.
void initializeSodium();

} // namespace luthier
