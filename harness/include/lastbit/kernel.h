/* lastbit's interface to kernels. It is C99 and C++, and needs no library. C++ has more in
 * lastbit/kernel.hpp.
 *
 *   LASTBIT_KERNELS(registry) {
 *     LASTBIT_ADD(registry, "mine", "exp", "f32", "in,out,n", my_exp, .over_read = 16);
 *   }
 *
 * Each struct starts with its own size, so that later versions can add fields at the end.
 */
#ifndef LASTBIT_KERNEL_H
#define LASTBIT_KERNEL_H

/* NOLINTBEGIN(modernize-*): this header is also C. */
#include <stddef.h>
#include <string.h>

#ifdef __cplusplus
#define LASTBIT_C_LINKAGE extern "C"
#else
#define LASTBIT_C_LINKAGE
#endif

#ifdef _WIN32
#define LASTBIT_EXPORTED __declspec(dllexport)
#else
#define LASTBIT_EXPORTED __attribute__((visibility("default")))
#endif

/* Elementwise kernels get arrays of rank 1, and tensor kernels contiguous ones with the last side innermost.
 * A value of fewer than 8 bits has the low bits of a byte. */
typedef struct lastbit_array {
  size_t size;
  void* data;
  const char* format;
  size_t rank;
  const size_t* shape;
  const ptrdiff_t* strides; /* In elements. */
  /* For a tensor op, the same in all arrays of a call. */
  size_t axis; /* Of the first input, from 0 up. */
  double epsilon;
} lastbit_array;

/* There is one input for each of the op's arguments. For a tensor op, a null pointer follows them. */
typedef void (*lastbit_function)(void* context, const lastbit_array* const* inputs,
                                 const lastbit_array* output);

typedef struct lastbit_kernel {
  size_t size;
  const char* name;
  const char* op;
  const char* format; /* "f32", or in and out: "f32:f16". */
  lastbit_function function;

  /* The rest may stay zero. */
  void* context;
  size_t length_multiple; /* A power of two up to 2048; no array of another length is passed. */
  const char* features;   /* CPU features needed beyond the target's, separated by spaces. */
  const char* library;    /* For the report: "Eigen 3.4.0". */

  /* More of its contract. */
  const char*
      domain;       /* "0:inf", or "0:inf+nan"; for several arguments, one for all or one each: "0:9,-1:1". */
  size_t over_read; /* The bytes that it may read past the end of an input. */
  size_t alignment; /* In bytes, if it needs more than an element's. */
  int in_place;     /* Whether the output may be the first input. */
  int strided;      /* Whether it follows the arrays' strides. If not, they are 1. */
  int saturates;    /* Whether what overflows becomes the largest number. */

  /* Instead of `function`: any C function, and its form as --call takes it. `params` in a form is the
   * context, and the form `tensors` is that of a lastbit_function. */
  void (*address)(void);
  const char* call;
  /* Those that are not zero are checked against the op and the formats. */
  size_t arity;
  size_t in_bytes;
  size_t out_bytes;
} lastbit_kernel;

typedef struct lastbit_registry {
  size_t size;
  /* Copies the kernel and its strings. */
  void (*add)(struct lastbit_registry* registry, const lastbit_kernel* kernel);
} lastbit_registry;

static inline lastbit_kernel lastbit_make_kernel(const char* name, const char* op, const char* format,
                                                 lastbit_function function) {
  lastbit_kernel kernel;
  memset(&kernel, 0, sizeof kernel);
  kernel.size = sizeof kernel;
  kernel.name = name;
  kernel.op = op;
  kernel.format = format;
  kernel.function = function;
  return kernel;
}

/* In C: registers a function in one line. After it may come any fields, as in .domain = "0:inf". */
#define LASTBIT_ADD(registry, its_name, its_op, its_format, its_call, ...)            \
  (registry)->add((registry), &(const lastbit_kernel){.size = sizeof(lastbit_kernel), \
                                                      .name = (its_name),             \
                                                      .op = (its_op),                 \
                                                      .format = (its_format),         \
                                                      .call = (its_call),             \
                                                      .address = (void (*)(void))__VA_ARGS__})

/* Starts the definition of the one function that a module exports. */
#define LASTBIT_KERNELS(registry) \
  LASTBIT_C_LINKAGE LASTBIT_EXPORTED void lastbit_kernels_v1(lastbit_registry*(registry))
/* NOLINTEND(modernize-*) */

#endif
