#include "harness/judge/fingerprint.h"

namespace lastbit {
namespace {

template <class Word>
Digest digest_block(const Word* words) {
  return digest_of(std::span(words, block_size));
}

// Tied to the block's place, so that the sum over blocks tells their order.
Digest placed(const Digest& contents, uint64_t block) {
  return digest_of(std::array{contents.low, contents.high, block});
}

}  // namespace

template <class Word>
Digest Fingerprinter<Word>::Hasher::operator()(const Word* words, bool one_value) {
  if (!one_value) return digest_block(words);
  if (std::exchange(repeated, words[0]) != words[0]) digest = digest_block(words);
  return digest;
}

template <class Word>
Checksums::Block Fingerprinter<Word>::for_checksums(const BlockPrint<Word>& print) {
  if (print.residue == nullptr)
    return print.one_residue ? Checksums::Block(int32_t{print.bytes[0]}) : print.bytes;
  const auto* words = reinterpret_cast<const int32_t*>(print.residue);
  if constexpr (sizeof(Word) == 8) {
    for (uint32_t lane = 0; lane < block_size; ++lane)
      folded_[lane] = Checksums::fold(static_cast<int64_t>(print.residue[lane]));
    words = folded_.data();
  }
  return print.one_residue ? Checksums::Block(words[0]) : words;
}

template <class Word>
void Fingerprinter<Word>::add(const Outputs<Word>& outputs, const BlockPrint<Word>& print, Tally& tally) {
  const uint64_t block = outputs.inputs->index;
  const uint64_t first_ordinal = block * block_size;
  Slice slice{.misrounded = print.misrounded, .excused = print.excused};
  const bool any_residue = print.bytes != nullptr || print.residue != nullptr;
  if (any_residue)
    slice.residues = placed(
        print.bytes != nullptr ? digest_block(print.bytes) : hash_residues_(print.residue, print.one_residue),
        block);
  if (print.nan_bits != nullptr) {
    slice.nan_bits = placed(hash_nans_(print.nan_bits, print.one_nan), block);
    const Word* first =
        std::find_if(print.nan_bits, print.nan_bits + block_size, [](Word bits) { return bits != 0; });
    slice.first_nan_ordinal = first_ordinal + static_cast<uint64_t>(first - print.nan_bits);
    slice.first_nan = *first;
  }
  merge_into(tally.slices, block / blocks_per_slice_, slice);

  if (any_residue && !keeps_outputs()) tally.checksums.add_block(set_size_, block, for_checksums(print));
}

template <class Word>
void Fingerprinter<Word>::keep(const Outputs<Word>& outputs, const Word* want, Tally& tally) const {
  tally.residues.resize(set_size_);
  tally.nan_bits.resize(set_size_);
  for (uint32_t lane = 0; lane < outputs.inputs->count; ++lane) {
    const uint64_t ordinal = outputs.inputs->index * block_size + lane;
    const Bits got = outputs.got[lane];
    tally.residues[ordinal] = formats_.out->canonical(got) - want[lane];
    tally.nan_bits[ordinal] = formats_.out->is_nan(got) ? got : 0;
  }
}

template class Fingerprinter<uint32_t>;
template class Fingerprinter<uint64_t>;

}  // namespace lastbit
