/* Turns values into the keys that the tuned sort compares, and back. */
#pragma once

#include <type_traits>

#include "kernels/sort/sort.h"

/* Keys are unsigned, and always sorted upwards: those of a falling run are held inverted. */
template <typename Key> struct Coding {
    using Signed = std::make_signed_t<Key>;
    static constexpr int SIGN = 8 * sizeof(Key) - 1;
    static constexpr Key TOP = (Key)1 << SIGN;
    static constexpr Key NANS = ((Key)1 << (sizeof(Key) == 4 ? 23 : 52)) - 1; /* of one sign */
    Key magnitude, factor, offset;

    /* The offset wraps the negative NaNs round to the top, where the positive ones are. */
    __device__ Coding(bool floating, bool inverted)
        : magnitude(floating ? TOP - 1 : 0), factor(inverted ? ~(Key)0 : 1),
          offset((floating ? TOP - NANS : TOP) ^ (inverted ? ~(Key)0 : 0)) {}
    __device__ Key fold(Key bits) const {
        return bits ^ ((Signed)bits >> SIGN & magnitude);
    }
    __device__ Key times(Key key) const {
        return sizeof(Key) == 4 ? key * factor : (Signed)factor < 0 ? -key : key;
    }
    __device__ Key encode(Key bits) const {
        return times(fold(bits)) + offset;
    }
    __device__ Key decode(Key key) const {
        return fold(times(key) - times(offset));
    }
};
