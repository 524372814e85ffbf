#include "oracles/support/digest.h"

#include <fmt/format.h>
#include <xxhash.h>
#ifdef LASTBIT_XXH_DISPATCH
#include <xxh_x86dispatch.h>  // The same hashes, in the widest vectors that the CPU has.
#endif

#include <bit>

namespace lastbit {

static_assert(std::endian::native == std::endian::little, "digests are taken over little-endian values");

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Digest digest_bytes(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

}  // namespace lastbit
