// Highway up to 1.0.3 times the clock as it loads, for benchmarks that we never run. That is a quarter of an
// `eval`. This stands in the program and not in a library, so users' own programs keep Highway's.
#include <hwy/highway.h>
#include <hwy/nanobenchmark.h>

#if HWY_MAJOR == 1 && HWY_MINOR == 0 && HWY_PATCH <= 3
uint64_t hwy::platform::TimerResolution() { return 1; }
#endif
