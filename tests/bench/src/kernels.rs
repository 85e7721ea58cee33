//! Indexed loops, each with the bounds checks that rustc leaves in it.
#![no_std]

/// Passed as a pointer and a length, like the slice of kernels.c.
type Slice<'a> = &'a mut [i32];

#[no_mangle]
pub fn rust_axpy(a: Slice, b: Slice, n: usize) {
    for i in 0..n {
        a[i] += 3 * b[i];
    }
}

#[no_mangle]
pub fn rust_stencil(a: Slice, b: Slice, n: usize) {
    for i in 1..n {
        a[i] = b[i - 1] + b[i + 1];
    }
}

#[no_mangle]
pub fn rust_reverse(a: Slice, n: usize) {
    for i in (0..n).rev() {
        a[i] ^= 1;
    }
}

#[no_mangle]
pub fn rust_step(a: Slice, n: usize) {
    for i in (0..n).step_by(3) {
        a[i] ^= 1;
    }
}
