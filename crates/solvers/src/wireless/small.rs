//! Small complex matrices, of one user or of a user in each vector lane. No branch depends on the entries.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use gamedyn_core::{Lanes, Real};

/// One number for each of several users.
pub(super) trait Batch: Real {
    fn lanes(&self) -> &[f64];
    fn lanes_mut(&mut self) -> &mut [f64];
}

impl Batch for f64 {
    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        std::slice::from_mut(self)
    }
}

impl Batch for Lanes {
    #[inline(always)]
    fn lanes(&self) -> &[f64] {
        &self.0
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f64] {
        &mut self.0
    }
}

/// The real and the imaginary part.
pub(super) type Complex<T> = [T; 2];

#[inline(always)]
fn times<T: Real>([a, b]: Complex<T>, [c, d]: Complex<T>) -> Complex<T> {
    [a * c - b * d, a * d + b * c]
}

/// The product with the second's conjugate.
#[inline(always)]
fn times_conjugate<T: Real>([a, b]: Complex<T>, [c, d]: Complex<T>) -> Complex<T> {
    [a * c + b * d, b * c - a * d]
}

#[inline(always)]
fn conjugate<T: Real>([re, im]: Complex<T>) -> Complex<T> {
    [re, T::splat(0.0) - im]
}

/// A square matrix, row by row.
pub(super) struct Small<T> {
    pub size: usize,
    pub entries: Vec<Complex<T>>,
}

impl<T: Batch> Small<T> {
    pub(super) fn new(size: usize) -> Self {
        Self { size, entries: vec![[T::splat(0.0); 2]; size * size] }
    }

    /// Becomes `factor` times the Hermitian matrix with these `coordinates`.
    #[inline(always)]
    pub(super) fn set(&mut self, coordinates: &[T], factor: T) {
        let (n, off_diagonal) = (self.size, factor * T::splat(FRAC_1_SQRT_2));
        for i in 0..n {
            self.entries[i * n + i] = [factor * coordinates[i * n + i], T::splat(0.0)];
            for j in i + 1..n {
                self.entries[i * n + j] =
                    [off_diagonal * coordinates[i * n + j], off_diagonal * coordinates[j * n + i]];
                self.entries[j * n + i] = conjugate(self.entries[i * n + j]);
            }
        }
    }

    /// Writes the coordinates of the Hermitian matrix with this upper triangle.
    #[inline(always)]
    pub(super) fn get(&self, coordinates: &mut [T]) {
        let n = self.size;
        for i in 0..n {
            coordinates[i * n + i] = self.entries[i * n + i][0];
            for j in i + 1..n {
                let [re, im] = self.entries[i * n + j];
                (coordinates[i * n + j], coordinates[j * n + i]) =
                    (re * T::splat(SQRT_2), im * T::splat(SQRT_2));
            }
        }
    }

    /// Sets the upper triangle to that of FFᴴ.
    #[inline(always)]
    pub(super) fn set_square_of(&mut self, factor: &Self) {
        let n = self.size;
        for i in 0..n {
            for j in i..n {
                let mut sum = [T::splat(0.0); 2];
                for k in 0..n {
                    let [re, im] =
                        times_conjugate(factor.entries[i * n + k], factor.entries[j * n + k]);
                    sum = [sum[0] + re, sum[1] + im];
                }
                self.entries[i * n + j] = sum;
            }
        }
    }

    /// Becomes its inverse, by elimination without exchanges. Those are not needed if it is positive definite.
    #[inline(always)]
    pub(super) fn invert(&mut self) {
        let (n, a, zero) = (self.size, &mut self.entries[..], T::splat(0.0));
        for k in 0..n {
            let [re, im] = std::mem::replace(&mut a[k * n + k], [T::splat(1.0), zero]);
            let scale = T::splat(1.0) / (re * re + im * im);
            for j in 0..n {
                a[k * n + j] = times_conjugate(a[k * n + j], [re * scale, im * scale]);
            }
            for i in (0..n).filter(|&i| i != k) {
                let factor = std::mem::replace(&mut a[i * n + k], [zero; 2]);
                for j in 0..n {
                    let [re, im] = times(factor, a[k * n + j]);
                    a[i * n + j] = [a[i * n + j][0] - re, a[i * n + j][1] - im];
                }
            }
        }
    }

    /// Becomes diagonal by Jacobi's rotations, if it is Hermitian, and leaves the eigenvectors in `vectors`.
    #[inline(always)]
    pub(super) fn diagonalize(&mut self, mut vectors: Option<&mut Self>) {
        let (n, zero) = (self.size, T::splat(0.0));
        if let Some(vectors) = &mut vectors {
            vectors
                .entries
                .iter_mut()
                .enumerate()
                .for_each(|(at, entry)| *entry = [T::splat(f64::from(at % (n + 1) == 0)), zero]);
        }
        for _ in 0..30 {
            let (mut off, mut on) = (zero, zero);
            for p in 0..n {
                let spread = self.entries[p * n + p][0] - self.entries[0][0];
                on = on
                    + spread * spread
                    + T::splat(1e-2) * self.entries[p * n + p][0] * self.entries[p * n + p][0];
                for &[re, im] in &self.entries[p * n + p + 1..(p + 1) * n] {
                    off = off + re * re + im * im;
                }
            }
            if !(off - T::splat(1e-30) * on)
                .lanes()
                .iter()
                .fold(false, |any, &excess| any | (excess > 0.0))
            {
                return;
            }
            for p in 0..n {
                for q in p + 1..n {
                    self.rotate(p, q, vectors.as_deref_mut());
                }
            }
        }
    }

    #[inline(always)]
    fn rotate(&mut self, p: usize, q: usize, vectors: Option<&mut Self>) {
        let (n, a, one) = (self.size, &mut self.entries[..], T::splat(1.0));
        let ([re, im], half) = (a[p * n + q], T::splat(0.5) * (a[q * n + q][0] - a[p * n + p][0]));
        let square = re * re + im * im;
        let root = (half * half + square).map(f64::sqrt) + T::splat(1e-150);
        // The tangent of the angle, over the entry's size.
        let slope = one / (half + root.zip(half, f64::copysign));
        let cosine = one / (one + slope * slope * square).map(f64::sqrt);
        let sine = [cosine * slope * re, cosine * slope * im];
        a[p * n + p][0] = a[p * n + p][0] - slope * square;
        a[q * n + q][0] = a[q * n + q][0] + slope * square;
        (a[p * n + q], a[q * n + p]) = ([T::splat(0.0); 2], [T::splat(0.0); 2]);
        for k in (0..n).filter(|&k| k != p && k != q) {
            turn(a, [k * n + p, k * n + q], cosine, sine);
            (a[p * n + k], a[q * n + k]) = (conjugate(a[k * n + p]), conjugate(a[k * n + q]));
        }
        if let Some(vectors) = vectors {
            for k in 0..n {
                turn(&mut vectors.entries, [k * n + p, k * n + q], cosine, sine);
            }
        }
    }
}

#[inline(always)]
fn turn<T: Real>(entries: &mut [Complex<T>], [p, q]: [usize; 2], cosine: T, sine: Complex<T>) {
    let (x, y) = (entries[p], entries[q]);
    let (from_y, from_x) = (times_conjugate(y, sine), times(x, sine));
    entries[p] = [cosine * x[0] - from_y[0], cosine * x[1] - from_y[1]];
    entries[q] = [cosine * y[0] + from_x[0], cosine * y[1] + from_x[1]];
}
