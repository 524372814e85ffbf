// exp(x^2) erfc(x). MPFR lacks it, and far out its two factors leave every range.
#pragma once

#include "oracles/ops/series.h"

namespace lastbit {

// Correctly rounded, as MPFR's functions are.
int rounded_erfcx(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode);

namespace series {
Series erfcx(const Series& x);
}

}  // namespace lastbit
