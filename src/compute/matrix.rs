//! Matrix products on plain slices, for the processor's fused operations.

/// A row-major matrix, or its transpose.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    /// Steps to the next row and to the next column.
    strides: (usize, usize),
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self {
            values,
            rows: values.len() / columns,
            columns,
            strides: (columns, 1),
        }
    }

    pub fn transposed(self) -> Self {
        Self {
            values: self.values,
            rows: self.columns,
            columns: self.rows,
            strides: (self.strides.1, self.strides.0),
        }
    }

    /// The transpose's numbers in row order. For a matrix as [`Self::new`] made it.
    pub fn turned(self) -> Vec<f32> {
        const BAND: usize = 16;
        let mut turned = vec![0.0; self.values.len()];
        for (band, rows) in self.values.chunks(BAND * self.columns).enumerate() {
            for (column, out) in turned.chunks_mut(self.rows).enumerate() {
                for (out, row) in out[band * BAND..]
                    .iter_mut()
                    .zip(rows.chunks_exact(self.columns))
                {
                    *out = row[column];
                }
            }
        }
        turned
    }

    pub fn times(self, right: Self, out: &mut [f32]) {
        self.multiply(right, out, false);
    }

    pub fn times_into(self, right: Self, sum: &mut [f32]) {
        self.multiply(right, sum, true);
    }

    fn multiply(self, right: Self, out: &mut [f32], add: bool) {
        assert!(self.columns == right.rows && out.len() == self.rows * right.columns);
        let step = |stride: usize| stride as isize;
        // SAFETY: `new` fits both matrices inside their slices, and the assertion fits the product inside `out`.
        unsafe {
            gemm::gemm(
                self.rows,
                right.columns,
                self.columns,
                out.as_mut_ptr(),
                1,
                step(right.columns),
                add,
                self.values.as_ptr(),
                step(self.strides.1),
                step(self.strides.0),
                right.values.as_ptr(),
                step(right.strides.1),
                step(right.strides.0),
                1.0,
                1.0,
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
    }
}

#[inline(always)]
pub fn add_to(sum: &mut [f32], values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += value;
    }
}

pub fn summed(mut sum: Vec<f32>, values: Vec<f32>) -> Vec<f32> {
    add_to(&mut sum, &values);
    sum
}

pub fn column_sums(values: &[f32], columns: usize) -> Vec<f32> {
    // Many short rows at a time, so that even one column fills the vector registers.
    let mut wide = vec![0.0; columns * (64 / columns).max(1)];
    for rows in values.chunks(wide.len()) {
        add_to(&mut wide, rows);
    }
    wide.chunks(columns)
        .map(<[f32]>::to_vec)
        .reduce(summed)
        .unwrap_or_default()
}
