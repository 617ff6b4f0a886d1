//! Memory and launches on a graphics card, for kernels of our own.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use burn::Tensor;
use burn::tensor::{DType, Device, Shape};
use burn_cubecl::cubecl;
use burn_cubecl::cubecl::client::Client;
use burn_cubecl::cubecl::prelude::*;
use burn_cubecl::cubecl::server::Handle;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;
use burn_cubecl::{Cube, CubeDevice};

use super::ReadFailed;

pub type Quad = Vector<f32, Const<4>>;

const THREADS_A_CUBE: usize = 64;
/// WebGPU's limit on the cubes along one axis.
const MOST_CUBES: usize = 65_535;
/// Windows resets a card that is busy for two seconds. A weak integrated one does these in a fifth of a second,
/// and the window gets its turn in between.
const MOST_MULTIPLICATIONS_A_LAUNCH: usize = 4_000_000_000;

const ROWS_A_THREAD: usize = 256;

static LAUNCHES: AtomicU64 = AtomicU64::new(0);
static READS: AtomicU64 = AtomicU64::new(0);

/// How many launches and reads [`Card`] has made in this process.
pub fn traffic() -> (u64, u64) {
    (LAUNCHES.load(Relaxed), READS.load(Relaxed))
}

/// Numbers of four bytes each.
#[derive(Clone)]
pub struct Buffer {
    handle: Handle,
    length: usize,
}

impl Buffer {
    /// For a kernel that takes it as vectors of `lanes` numbers.
    pub fn arg(&self, lanes: usize) -> BufferArg {
        // SAFETY: the buffer was made with this length.
        unsafe { BufferArg::from_raw_parts(self.handle.clone(), self.length / lanes) }
    }
}

/// The threads of one launch: a kernel adds `first` to its position, and ends at once from `end` on.
pub struct Threads {
    pub cubes: CubeCount,
    pub cube: CubeDim,
    pub first: usize,
    pub end: usize,
}

#[derive(Clone)]
pub struct Card {
    pub client: Client,
    device: CubeDevice,
}

impl std::fmt::Debug for Card {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.device.fmt(f)
    }
}

impl Card {
    /// `None` for the processor.
    pub fn of(device: &Device) -> Option<Self> {
        Self::holding(Tensor::empty([1], device)).map(|(card, _)| card)
    }

    /// The tensor's card and its numbers, if it is on one.
    pub fn holding(tensor: Tensor<1>) -> Option<(Self, Buffer)> {
        let length = tensor.dims()[0];
        let tensor = into_contiguous(
            tensor
                .without_autodiff()
                .try_into_primitive::<Cube>()
                .ok()?,
        );
        Some((
            Self {
                client: tensor.client,
                device: tensor.device,
            },
            Buffer {
                handle: tensor.handle,
                length,
            },
        ))
    }

    pub fn tensor<const D: usize>(&self, buffer: Buffer, shape: [usize; D]) -> Tensor<D> {
        let Self { client, device } = self.clone();
        Tensor::from_primitive::<Cube>(CubeTensor::new_contiguous(
            client,
            device,
            Shape::new(shape),
            buffer.handle,
            DType::F32,
        ))
    }

    pub fn upload<T: bytemuck::Pod>(&self, numbers: &[T]) -> Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(numbers);
        Buffer {
            handle: self.client.create_from_slice(bytes),
            length: bytes.len() / size_of::<f32>(),
        }
    }

    /// It holds whatever was there before.
    pub fn scratch(&self, length: usize) -> Buffer {
        Buffer {
            handle: self.client.empty(length * size_of::<f32>()),
            length,
        }
    }

    /// Waits for the card, which is where its failures come to light.
    pub fn read<T: bytemuck::Pod>(&self, buffer: Buffer) -> Result<Vec<T>> {
        READS.fetch_add(1, Relaxed);
        let bytes = self.client.read_one(buffer.handle).context(ReadFailed)?;
        Ok(bytemuck::pod_collect_to_vec(
            &bytes[..buffer.length * size_of::<f32>()],
        ))
    }

    /// Of a matrix whose rows have so many columns.
    pub fn column_sums(&self, matrix: &Buffer, columns: usize) -> Tensor<1> {
        let rows = matrix.length / columns;
        if rows == 1 {
            return self.tensor(matrix.clone(), [columns]);
        }
        // A thread adds a few rows, so that a tall matrix keeps many busy.
        let sums = self.scratch(rows.div_ceil(ROWS_A_THREAD) * columns);
        self.run(sums.length, ROWS_A_THREAD, |threads| {
            add_rows::launch(
                &self.client,
                threads.cubes,
                threads.cube,
                matrix.arg(1),
                sums.arg(1),
                rows,
                columns,
                threads.first,
                threads.end,
            );
        });
        self.column_sums(&sums, columns)
    }

    /// Calls `launch` as often as it takes to run so many threads, none of the times for long.
    pub fn run(
        &self,
        threads: usize,
        multiplications_a_thread: usize,
        mut launch: impl FnMut(Threads),
    ) {
        let most_cubes =
            MOST_MULTIPLICATIONS_A_LAUNCH / (THREADS_A_CUBE * multiplications_a_thread.max(1));
        let most_threads = THREADS_A_CUBE * most_cubes.clamp(1, MOST_CUBES);
        for first in (0..threads).step_by(most_threads) {
            let end = threads.min(first + most_threads);
            LAUNCHES.fetch_add(1, Relaxed);
            launch(Threads {
                cubes: CubeCount::new_1d((end - first).div_ceil(THREADS_A_CUBE) as u32),
                cube: CubeDim::new_1d(THREADS_A_CUBE as u32),
                first,
                end,
            });
            // Launches are sent in batches, and the limit is on a batch. A failure shows at the next read.
            if (end - first) * multiplications_a_thread > MOST_MULTIPLICATIONS_A_LAUNCH / 16 {
                let _ = self.client.flush();
            }
        }
    }
}

#[cube(launch)]
fn add_rows(
    matrix: &[f32],
    sums: &mut [f32],
    rows: usize,
    columns: usize,
    first: usize,
    end: usize,
) {
    let thread = first + ABSOLUTE_POS;
    if thread >= end {
        terminate!();
    }
    let start = thread / columns * ROWS_A_THREAD;
    let mut sum = 0.0_f32;
    for row in start..min(start + ROWS_A_THREAD, rows) {
        sum += matrix[row * columns + thread % columns];
    }
    sums[thread] = sum;
}
