#include "harness/judge/passes.h"

#include <limits>

#include "harness/judge/integer_passes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/judge/passes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "harness/judge/block_passes-inl.h"
#include "harness/judge/error_passes-inl.h"
#include "harness/judge/order_passes-inl.h"
#include "harness/judge/right_passes-inl.h"
#include "harness/judge/survey_passes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

template <class Word>
Passes<Word> table() {
  return {count_up,
          fill,
          widen<Word>,
          sign_zeros<Word>,
          subtract<Word>,
          all_same<Word>,
          magnitudes<Word>,
          orient<Word>,

          bound_by_values<Word>,
          count_at_least<Word>,
          fit_bytes<Word>,
          narrow<Word>,
          count_at_least<int8_t>,
          count_nonzero<Word>,
          find_reversals<Word>,
          find_plain_reversals<Word>,
          check_right<Word>,
          largest_offsets<Word>,
          survey<Word>,
          measure<Word>,
          select<Word>,
          largest_distance<Word>,
          first_over<Word>,
          most_over<Word>};
}

void narrow_passes(Passes<uint32_t>& functions) { functions = table<uint32_t>(); }
void wide_passes(Passes<uint64_t>& functions) { functions = table<uint64_t>(); }

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {

HWY_EXPORT(narrow_passes);
HWY_EXPORT(wide_passes);

template <class Word>
Passes<Word> passes(const Format& out) {
  Passes<Word> functions{};
  if constexpr (sizeof(Word) == 4) {
    HWY_DYNAMIC_DISPATCH(narrow_passes)(functions);
  } else {
    HWY_DYNAMIC_DISPATCH(wide_passes)(functions);
  }
  if (out.is_integer())
    std::tie(functions.survey, functions.measure) =
        std::pair(&survey_integers<Word>, &measure_integers<Word>);
  return functions;
}

template Passes<uint32_t> passes(const Format&);
template Passes<uint64_t> passes(const Format&);

}  // namespace lastbit
#endif
